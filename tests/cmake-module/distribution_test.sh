#!/usr/bin/env bash
# The ways in which WatchdogGuard reaches a project. The argument names the case.
# shellcheck source=tests/cmake-module/common.sh
source "$(dirname "$0")/common.sh"
export XDG_CACHE_HOME=$scratch/cache
export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@localhost GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@localhost

# Makes a repository of these files of the source tree, in ./upstream.
publish() {
  mkdir upstream
  (cd "$here/../.." && cp -r "$@" "$scratch/upstream")
  git -C upstream init --quiet --initial-branch=main
  git -C upstream add --all
  git -C upstream commit --quiet --message=Publish
}

# The installation at $1 serves find_package, and lints with its own libraries and headers.
stands_alone() {
  succeeds ldd "$1/bin/watchdog-lint"
  shows "libLLVM.* => $1/" "libclang-cpp.* => $1/" "libz3.* => $1/"
  lacks 'not found' '=> /usr/lib/llvm' '(icu|xml2|edit|zstd).* => /(usr/)?lib/'
  succeeds find "$1" -type f
  lacks 'lib(cuda|cupti|nv)' '/cuda_runtime'
  succeeds find "$1" -type l
  lacks .

  CMAKE_PREFIX_PATH=$1 succeeds configure projects/linted
  fails "$CMAKE" --build build --target watchdog-lint-unchecked
  shows 'made.cu:4:.*watchdog-unchecked-launch'
  succeeds "$CMAKE" --build build --target watchdog-lint-checked

  printf '#include <stdbool.h>\n#ifndef __STDBOOL_H\n#error\n#endif\n' >bool.cu
  succeeds "$1/bin/watchdog-lint" bool.cu
  : >"$1/lib/watchdog-guard/clang/include/stdbool.h"
  fails "$1/bin/watchdog-lint" bool.cu
}

archive() {
  need_nvcc
  succeeds "$CPACK" --config "$BUILD/CPackConfig.cmake" -G TGZ -B made
  mkdir 'un packed'
  tar -xf made/*.tar.gz -C 'un packed' --strip-components=1
  stands_alone "$PWD/un packed"
}

debian_package() {
  need_nvcc
  succeeds "$CPACK" --config "$BUILD/CPackConfig.cmake" -G DEB -B made
  dpkg-deb --extract made/*.deb root
  stands_alone "$PWD/root/usr"
}

fetch_content() {
  need_nvcc
  publish CMakeLists.txt analyzer cmake-module docs kernels packaging runtime-check tests
  succeeds configure projects/fetching -G Ninja -DUPSTREAM="file://$PWD/upstream" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  succeeds grep '"command".*main.cpp.o -c [^ ]*/fetching/' build/compile_commands.json
  lacks -Wall -std=
  succeeds "$CMAKE" --build build --parallel "$(nproc)"
  fails run_ctest
  result Failed watchdog-lint-unchecked
  shows 'launch.cu:4:.*watchdog-unchecked-launch' 'out of 4$'
  succeeds "$CMAKE" --install build --prefix installed
  [[ ! -e installed ]] || fail "the project installs WatchdogGuard's files"
}

pre_commit() {
  command -v pre-commit >/dev/null || skip "no pre-commit"
  publish .pre-commit-hooks.yaml
  PATH=$CMAKE_PREFIX_PATH/bin:$PATH
  git init --quiet project
  cd project
  printf 'repos:\n- repo: %s\n  rev: %s\n  hooks: [id: watchdog-lint]\n' \
    "$scratch/upstream" "$(git -C ../upstream rev-parse HEAD)" >.pre-commit-config.yaml
  succeeds pre-commit install
  cp "$here/projects/linted/launch.cu" 'a launch.cu'
  git add .pre-commit-config.yaml ./*.cu
  fails git commit --message=Unchecked
  shows 'a launch.cu:4:.*watchdog-unchecked-launch'

  mkdir build
  printf '[{"directory": "%s", "file": "a launch.cu", "command": "nvcc -DCHECKED"}]' "$PWD" >build/compile_commands.json
  succeeds pre-commit run
  rm -r build

  succeeds watchdog-lint --fix 'a launch.cu'
  git add ./*.cu
  succeeds git commit --message=Checked
  shows 'watchdog-lint\.+Passed'
}

"$@"
