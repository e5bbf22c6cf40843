primejump_add_layer(engine supervisor.cpp text.cpp version.cpp)
target_compile_definitions(primejump_engine PRIVATE PRIMEJUMP_VERSION="${PROJECT_VERSION}")
target_include_directories(primejump_engine PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(primejump_engine PUBLIC primejump::samplers
                      PRIVATE Boost::headers Eigen3::Eigen TBB::tbb fmt::fmt hwy::hwy)

foreach(part table numerics loglinear evidence search io simulation cli)
  add_subdirectory(${part})
endforeach()
