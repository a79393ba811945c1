# These tests use the installed package, as a user's project does. Each is a function of a script here.
set(prefix "${CMAKE_CURRENT_BINARY_DIR}/installed here")
add_test(NAME Package.Install COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix "${prefix}" --config $<CONFIG>)
set_tests_properties(Package.Install PROPERTIES FIXTURES_SETUP package)

set(environment "CMAKE=${CMAKE_COMMAND}" "CTEST=${CMAKE_CTEST_COMMAND}" "CMAKE_PREFIX_PATH=${prefix}"
                "CUDACXX=${CUDAToolkit_NVCC_EXECUTABLE}" "CPACK=${CMAKE_CPACK_COMMAND}" "BUILD=${PROJECT_BINARY_DIR}")

function(add_package_test name script case)
  add_test(NAME Package.${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${case} ${ARGN})
  set_tests_properties(Package.${name} PROPERTIES FIXTURES_REQUIRED package ENVIRONMENT "${environment}"
                                                  SKIP_RETURN_CODE 77 TIMEOUT 1800)
endfunction()

if(WATCHDOG_GUARD_BUILD_RUNTIME)
  add_executable(discovered discovered.cpp)
  target_link_libraries(discovered PRIVATE GTest::gtest_main)
  list(APPEND environment "SCENARIO=$<TARGET_FILE:scenario>" "DISCOVERED=$<TARGET_FILE:discovered>"
       "FAKE_GPU=${PROJECT_BINARY_DIR}/tests/runtime-check/fake-gpu")

  add_package_test(Verdicts.Ninja fixture_test.sh verdicts Ninja)
  add_package_test(Verdicts.MultiConfig fixture_test.sh verdicts "Ninja Multi-Config")
  add_package_test(Verdicts.Makefiles fixture_test.sh verdicts "Unix Makefiles")
  add_package_test(NoStaleResult fixture_test.sh no_stale_result)
  add_package_test(WithoutGpu fixture_test.sh without_gpu)
  add_package_test(Setup fixture_test.sh setup)
  add_package_test(GuardArguments fixture_test.sh wrong_arguments)
  add_package_test(Example.WithoutGpu example_test.sh without_gpu)
  add_package_test(Example.OnGpu example_test.sh on_gpu)
  set_tests_properties(Package.Example.OnGpu PROPERTIES LABELS gpu RESOURCE_LOCK gpu)
endif()

if(WATCHDOG_GUARD_BUILD_LINT)
  add_package_test(Lint.Ninja lint_test.sh sources_and_flags Ninja)
  add_package_test(Lint.Makefiles lint_test.sh sources_and_flags "Unix Makefiles")
  add_package_test(LintArguments lint_test.sh wrong_arguments)
  add_package_test(Example.Lint example_test.sh lint)
  add_package_test(PreCommit distribution_test.sh pre_commit)
  # These take minutes, so they run only under `ctest -C Thorough`.
  add_package_test(Archive distribution_test.sh archive CONFIGURATIONS Thorough)
  add_package_test(Debian distribution_test.sh debian_package CONFIGURATIONS Thorough)
  if(WATCHDOG_GUARD_BUILD_RUNTIME)
    add_package_test(FetchContent distribution_test.sh fetch_content CONFIGURATIONS Thorough)
  endif()
endif()
