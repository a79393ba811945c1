#!/usr/bin/env python3
"""Times the ways into watchdog-lint beside the plain command, and `watchdog-check report`, on made-up projects.

The build has to have both halves. It needs pre-commit, nvcc and Ninja, and no GPU.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from lint import BUILD, edit, seconds

SOURCE = """#include <vector>
__global__ void k{0}(int* v, int n) {{ for (int i = 0; i < n; ++i) v[i] = {0}; }}
void run{0}(int* v, const std::vector<int>& sizes) {{
  for (const int n : sizes) k{0}<<<1, 1>>>(v, n);
}}
"""
PROJECT = """cmake_minimum_required(VERSION 4.4)
project(many LANGUAGES CUDA)
find_package(WatchdogGuard REQUIRED COMPONENTS lint)
file(GLOB sources *.cu)
add_library(many OBJECT EXCLUDE_FROM_ALL ${sources})
watchdog_guard_lint(TARGETS many)
"""


def run(*command):
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def time_edits(command):
    times = []
    for _ in range(7):
        with Path("0.cu").open("a") as source:
            source.write(edit(source.tell()))
        times.append(seconds(command))
    return statistics.median(times)


def time_lint(count, prefix):
    for number in range(count):
        Path(f"{number}.cu").write_text(SOURCE.format(number))
    Path("CMakeLists.txt").write_text(PROJECT)
    hook = {"id": "lint", "name": "lint", "entry": "watchdog-lint", "language": "system", "require_serial": True}
    Path(".pre-commit-config.yaml").write_text(json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]}))
    run("git", "init")
    run("git", "add", ".")
    run("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    cold = seconds(["watchdog-lint", "--no-cache"])
    fix = seconds(["watchdog-lint", "--no-cache", "--fix"])
    run("watchdog-lint")
    command = time_edits(["watchdog-lint", "0.cu"])
    hooked = time_edits(["pre-commit", "run", "--files", "0.cu"])
    built = time_edits(["cmake", "--build", "build", "--target", "watchdog-lint-many"])
    print(f"{count:>4} files: cold {cold:.2f} s, --fix {fix / cold:.1f}x; ", end="")
    print(f"an edit {command:.3f} s, hook {hooked / command:.1f}x, CMake target {built / command:.1f}x")


def time_report(build):
    steps = [f"kernel:k{kernel}:0.01:1:{blocks}" for kernel in range(100) for blocks in range(1, 11)]
    fake_gpu = f"LD_LIBRARY_PATH={build}/tests/runtime-check/fake-gpu"
    run("env", fake_gpu, "watchdog-check", "run", "--report", "one.json", "--", build / "tests/bin/scenario", *steps)
    for count in (100, 1000):
        command = ["watchdog-check", "report", *["one.json"] * count, "--format"]
        times = [f"{form} {seconds([*command, form]):.2f} s" for form in ("text", "json", "junit", "html")]
        print(f"report on {count:>4} runs of 100 kernels:", ", ".join(times))


def main():
    build = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else BUILD
    with tempfile.TemporaryDirectory() as scratch:
        run("cmake", "--install", build, "--prefix", scratch)
        os.environ.update(PATH=f"{scratch}/bin:{os.environ['PATH']}", XDG_CACHE_HOME=scratch)
        for count in (3, 300):
            os.chdir(tempfile.mkdtemp(dir=scratch))
            time_lint(count, scratch)
        time_report(build)


if __name__ == "__main__":
    main()
