# Installs the program and the library, which CPack makes into systole and systole-dev.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS systole COMPONENT program)
# The program has these inside it. The copies are for users to read and to start from.
install(DIRECTORY configs rtl traces DESTINATION ${CMAKE_INSTALL_DATADIR}/systole COMPONENT program
        PATTERN regenerate EXCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC COMPONENT program)
install(DIRECTORY docs TYPE DOC COMPONENT program)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/systole)
set(config ${CMAKE_INSTALL_LIBDIR}/cmake/systole)
foreach(module IN ITEMS mapper/workload mapper/hardware mapper/isa mapper/lower mapper/cost
                        mapper/search mapper/rewrite mapper/plan sim/os sim/golden sim/model sim/cosim sim/run sim/io)
  cmake_path(GET module FILENAME name)
  install(TARGETS systole_${name} EXPORT library COMPONENT dev INCLUDES DESTINATION ${headers})
  install(DIRECTORY ${module}/ DESTINATION ${headers}/${module} COMPONENT dev
          FILES_MATCHING PATTERN *.h)
endforeach()

add_library(systole_library INTERFACE)
set_target_properties(systole_library PROPERTIES EXPORT_NAME systole)
target_link_libraries(systole_library INTERFACE systole::run systole::io)
install(TARGETS systole_library EXPORT library)
install(EXPORT library NAMESPACE systole:: FILE Targets.cmake DESTINATION ${config} COMPONENT dev)

write_basic_package_version_file(systole-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/systole-config.cmake cmake/Dependencies.cmake
              ${PROJECT_BINARY_DIR}/systole-config-version.cmake
        DESTINATION ${config} COMPONENT dev)

file(STRINGS scripts/packages.txt libraries REGEX "^(lib.*-dev|zlib1g-dev|pkg-config)$")
list(JOIN libraries ", " CPACK_DEBIAN_DEV_PACKAGE_DEPENDS)
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Systole developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME systole)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "verilator, g++")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS slurm-client)
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
include(CPack)
