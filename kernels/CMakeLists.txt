add_library(watchdog-guard-headers INTERFACE)
add_library(WatchdogGuard::headers ALIAS watchdog-guard-headers)
set_target_properties(watchdog-guard-headers PROPERTIES EXPORT_NAME headers)
target_include_directories(watchdog-guard-headers INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                                            "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
