# CMake does the work, since it knows how to find and link the engine's libraries.
# PRIMEJUMP_CMAKE_ARGS passes options to it.

BUILD = build
CMAKE_BUILD_PARALLEL_LEVEL ?= 2

.PHONY: all clean

all:
	@command -v cmake >/dev/null || \
	  { echo "primejump needs CMake: see SystemRequirements in DESCRIPTION." >&2; exit 1; }
	cmake -S . -B "$(BUILD)" -DCMAKE_BUILD_TYPE=Release -DR_HOME="$(R_HOME)" $(PRIMEJUMP_CMAKE_ARGS)
	MAKEFLAGS= cmake --build "$(BUILD)" --parallel $(CMAKE_BUILD_PARALLEL_LEVEL)

clean:
	rm -rf "$(BUILD)" primejump.so
