# The layers link these, so the installed package looks for them too.
set(primejump_library_packages Boost Eigen3 TBB fmt hwy nlohmann_json yaml-cpp)
foreach(package IN LISTS primejump_library_packages)
  find_package(${package} REQUIRED CONFIG)
endforeach()
if(PRIMEJUMP_BUILD_CLI)
  find_package(CLI11 REQUIRED CONFIG)
endif()

list(PREPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
find_package(nauty REQUIRED MODULE)
