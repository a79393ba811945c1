#!/usr/bin/env python3
"""Prints how much longer watchdog-lint takes on ten times the files, loops, branches or launches."""

import shutil
import sys
import tempfile
from pathlib import Path

from lint import BUILD, seconds

LOOP = "  for (int i = 0; i < n + {0}; i += step) v[i] += {0};\n"


def kernel(body):
    return f"__global__ void k(int* v, int n, int step) {{\n{body}}}\n"


def files(count):
    return [kernel(LOOP.format(number)) for number in range(count)]


def loops(count):
    return [kernel("".join(LOOP.format(number) for number in range(count)))]


def branches(count):
    body = "".join(f"    if (v[i] == {number}) {{ sum += {number}; ++i; }}\n" for number in range(count))
    return [kernel(f"  int sum = 0;\n  for (int i = 0; i < n; ++i) {{\n{body}  }}\n  *v = sum;\n")]


def launches(count):
    body = "".join(f"  if (v[{number}]) k<<<1, 1>>>(v, {number}, 1);\n" for number in range(count))
    return [kernel("") + f"int run(int* v) {{\n{body}  return cudaGetLastError();\n}}\n"]


def time_sources(program, sources, scratch):
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for number, source in enumerate(sources):
        (folder / f"{number}.cu").write_text(source)
    times = []
    for _ in range(3):
        shutil.rmtree(scratch / "cache/results", ignore_errors=True)
        times.append(seconds([program, "-j1", "--cache-dir", scratch / "cache", folder, "--"]))
    return min(times)


def main():
    program = (Path(sys.argv[1]) if len(sys.argv) > 1 else BUILD) / "bin/watchdog-lint"
    with tempfile.TemporaryDirectory() as scratch:
        for make, count in [(files, 30), (loops, 100), (branches, 100), (launches, 100)]:
            small, large = (time_sources(program, make(size), Path(scratch)) for size in (count, 10 * count))
            print(f"{make.__name__:<9} {count:>4}: {small:6.2f} s  {10 * count:>5}: {large:6.2f} s  {large / small:5.1f}x")


if __name__ == "__main__":
    main()
