// The members of the model's structs, for `pack` and `unpack`.
#pragma once

#include "cache/archive.hpp"
#include "model/report.hpp"
#include "model/settings.hpp"
#include "model/unit.hpp"

namespace watchdog::lint {

WATCHDOG_MEMBERS(Toolkit, include_dir, major, minor)
WATCHDOG_MEMBERS(Unit, file, directory, output, language, toolkit, macros, include_dirs, system_include_dirs,
                 forced_includes, flags, architectures, specific_architectures, error)

WATCHDOG_MEMBERS(Settings, strict, explain, checks, exclude, checkers, fix_macro, folder, database, flags,
                 baseline)

WATCHDOG_MEMBERS(Location, file, line, column)
WATCHDOG_MEMBERS(Note, location, message)
WATCHDOG_MEMBERS(Insertion, offset, text)
WATCHDOG_MEMBERS(Finding, rule, location, message, function, notes, remedy, fix, no_fix_reason,
                 fix_fingerprint)
WATCHDOG_MEMBERS(Site, location, kind, verdict, reason)
WATCHDOG_MEMBERS(LoopFact, evidence, site, finding)
WATCHDOG_MEMBERS(KernelFacts, fingerprint, loops)
WATCHDOG_MEMBERS(Problem, location, message, remedy)
WATCHDOG_MEMBERS(Hints, had_host_pass, had_legacy_prelude, lacked_a_header, followed_an_edit, shared_head,
                 header_bytes)
WATCHDOG_MEMBERS(UnitFacts, status, problems, own_files, loops, launches, hints)

WATCHDOG_MEMBERS(FileReport, file, status, problems)
WATCHDOG_MEMBERS(Report, findings, sites, files)

WATCHDOG_MEMBERS(Argument, parameter, values, written, flag, truth)
WATCHDOG_MEMBERS(Step, action, at, target, values, next, callees, dispatch, arguments, site, flag,
                 copied_flag, truth, known, debug_only, doomed)
WATCHDOG_MEMBERS(Callee, name, word, owner, key, declared_in, definition, takes_status, has_c_linkage)
WATCHDOG_MEMBERS(FunctionFacts, identity, at, exported, is_virtual, is_main, is_kernel, is_pattern, overrides,
                 outputs, switches, steps, callees, steps_from, acts_as)
WATCHDOG_MEMBERS(SiteFacts, name, fix)
WATCHDOG_MEMBERS(LaunchFacts, files, callees, functions, sites, escapes, fix)

WATCHDOG_MEMBERS(Idiom, kind, pattern, uses, last_error_uses, function, begin, end, step)
WATCHDOG_MEMBERS(CheckMacro, name, takes_status)
WATCHDOG_MEMBERS(FixFile, fingerprint, can_include, include)
WATCHDOG_MEMBERS(Opening, brace, before, after)
WATCHDOG_MEMBERS(FixPlace, obstacle, file, opening, is_bare, call_begin, call_end, is_driver_call, idioms,
                 first_macro, macros)
WATCHDOG_MEMBERS(FixFacts, files, idioms, macros)

}  // namespace watchdog::lint
