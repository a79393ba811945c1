target_sources(analyzer-tests PRIVATE apply_test.cpp builds_test.cpp fix_test.cpp mentions_test.cpp program_test.cpp)
