// Where a function runs. Ask here, not Clang's CUDA attributes: the nvcc dialect parses every function
// as __host__ __device__, and keeps what was written in annotations.
#pragma once

namespace clang {
class Decl;
class FunctionDecl;
}  // namespace clang

namespace watchdog::lint {

bool is_kernel(const clang::FunctionDecl& function);

/// Marked __global__ or __device__, or a lambda inside such a function.
bool runs_on_device(const clang::FunctionDecl& function);

/// Marked __host__, or not marked at all.
bool runs_on_host(const clang::FunctionDecl& function);

bool is_shared_variable(const clang::Decl& variable);
bool is_constant_variable(const clang::Decl& variable);

}  // namespace watchdog::lint
