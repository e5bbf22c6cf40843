# The build's dependencies from conda-forge; see docs/building.md.
name: primejump
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - cmake>=3.22
  - ninja
  - libboost-devel
  - eigen
  - tbb-devel
  - fmt<12.2  # From 12.2, <fmt/core.h> no longer has fmt::format.
  - libhwy
  - nauty
  - yaml-cpp
  - nlohmann_json
  - cli11
  - gtest
  - gmock
