primejump_add_layer(engine supervisor.cpp text.cpp version.cpp)
target_compile_definitions(primejump_engine PRIVATE PRIMEJUMP_VERSION="${PROJECT_VERSION}")
# The popcount of AVX-512 is in a target that Highway leaves off. Processors without AVX2 are too
# few to be worth two more copies of each kernel.
target_compile_definitions(primejump_engine PRIVATE HWY_WANT_AVX3_DL
                           "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)")
target_include_directories(primejump_engine PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(primejump_engine PUBLIC primejump::samplers
                      PRIVATE Boost::headers Eigen3::Eigen TBB::tbb fmt::fmt hwy::hwy)

foreach(part table numerics loglinear evidence geometry joint imputation population search
        parameters prior sensitivity conditional io simulation benchmark report service embedding)
  add_subdirectory(${part})
endforeach()
