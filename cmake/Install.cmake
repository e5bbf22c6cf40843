include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/primejump)

install(TARGETS primejump EXPORT primejumpTargets)
install(EXPORT primejumpTargets NAMESPACE primejump:: DESTINATION ${package_directory})

if(TARGET primejump_cli)
  # Libraries from outside the system, such as a conda environment's, stay reachable.
  set_target_properties(primejump_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS primejump_cli)
endif()

configure_file(cmake/primejumpConfig.cmake.in package/primejumpConfig.cmake @ONLY)
write_basic_package_version_file(package/primejumpConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/primejumpConfig.cmake
              ${PROJECT_BINARY_DIR}/package/primejumpConfigVersion.cmake cmake/Findnauty.cmake
        DESTINATION ${package_directory})
install(FILES LICENSE TYPE DOC)
