// CUPTI, loaded at run time: a program that brings its own copy (PyTorch) must share it with the tracer.
#pragma once

#include "common/driver.hpp"
#include "tracer/cupti_types.hpp"

#define WATCHDOG_CUPTI(name) WATCHDOG_IMPORT(::watchdog::check::cupti_library(), name)

namespace watchdog::check {

/// Throws std::runtime_error if CUPTI is missing, or is not the release whose records the tracer can read.
const platform::Library& cupti_library();

/// Throws std::runtime_error unless `status` is success.
void require(CUptiResult status, const char* what);

}  // namespace watchdog::check
