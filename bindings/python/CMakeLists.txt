cmake_minimum_required(VERSION 3.22)
project(primejump_python LANGUAGES CXX)

include(engine.cmake)
primejump_find_or_build(${CMAKE_CURRENT_SOURCE_DIR}/engine)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED CONFIG)

# Link-time optimisation would gain nothing on the conversions.
pybind11_add_module(_engine NO_EXTRAS src/call.cpp)
target_link_libraries(_engine PRIVATE primejump::primejump)
target_link_options(_engine PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs=ALL>)
# Libraries from outside the system, such as a conda environment's, stay reachable.
set_target_properties(_engine PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _engine DESTINATION primejump)
