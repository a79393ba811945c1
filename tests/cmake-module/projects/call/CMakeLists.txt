# Makes the one call that the variable CALL holds.
cmake_minimum_required(VERSION 4.4)
project(call LANGUAGES NONE)
enable_testing()
find_package(WatchdogGuard 0.1 REQUIRED)
cmake_language(EVAL CODE "${CALL}")
