add_executable(primejump_cli
               bench_command.cpp conditional_command.cpp fit_command.cpp inspect_command.cpp
               interrupt.cpp main.cpp predict_command.cpp prior_command.cpp progress_display.cpp
               run_command.cpp score_command.cpp simulate_command.cpp support.cpp
               impute_command.cpp)
set_target_properties(primejump_cli PROPERTIES OUTPUT_NAME primejump)
primejump_configure(primejump_cli)
target_include_directories(primejump_cli PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(primejump_cli PRIVATE primejump::engine CLI11::CLI11 fmt::fmt)
