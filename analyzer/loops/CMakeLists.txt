target_sources(watchdog-analyzer PRIVATE join.cpp judge.cpp)
