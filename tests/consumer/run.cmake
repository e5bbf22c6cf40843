# Packs the build in BUILD, and unpacks it under WORK. Then builds copies of this folder's project
# and of the examples against it, runs them, and compares the library with the packed program.

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${WORK}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Files from an earlier package could hide one that is no longer installed.
file(REMOVE_RECURSE "${WORK}")
file(COPY "${CMAKE_CURRENT_LIST_DIR}" "${SOURCE}/examples" "${SOURCE}/configs/czech.yaml"
     DESTINATION "${WORK}")
file(COPY "${SOURCE}/configs/data/czech.csv" DESTINATION "${WORK}/data")

run("${CMAKE_CPACK_COMMAND}" --config "${BUILD}/CPackConfig.cmake" -B "${WORK}/packed")
file(GLOB archive "${WORK}/packed/*.tar.gz")
file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${WORK}/unpacked")
file(REMOVE_RECURSE "${WORK}/packed")
file(GLOB prefix "${WORK}/unpacked/*")

# The sanitizers have nothing to add about the headers.
if(NOT FLAGS)
  set(headers "${prefix}/include")
endif()
run("${CMAKE_COMMAND}" -S consumer -B build -G "${GENERATOR}" "-Dprimejump_ROOT=${prefix}"
    "-DCMAKE_CXX_COMPILER=${COMPILER}" "-DCMAKE_CXX_FLAGS=${FLAGS}" "-DHEADERS=${headers}"
    "-DEXAMPLES=${WORK}/examples" "-DCZECH_CSV=${WORK}/data/czech.csv")
run("${CMAKE_COMMAND}" --build build)
run("${CMAKE_CTEST_COMMAND}" --test-dir build --output-on-failure --no-tests=error)

run("${prefix}/bin/primejump" run czech.yaml --set search.seed=7 --out results)
file(READ "${WORK}/results/models.csv" models)
file(READ "${WORK}/results/edges.csv" edges)
execute_process(COMMAND "${WORK}/build/consumer" "${WORK}/data/czech.csv" OUTPUT_VARIABLE printed
                COMMAND_ERROR_IS_FATAL ANY)
if(NOT printed STREQUAL "${models}${edges}")
  message(FATAL_ERROR "The library's result differs from that in ${WORK}/results:\n${printed}")
endif()
