# What `cmake --install` and CPack deliver.

include(CMakePackageConfigHelpers)

# The man page and the completion are made from the program's own option definitions, and so is docs/reference.md.
add_executable(treesel_reference src/reference/main.cpp)
target_link_libraries(treesel_reference PRIVATE treesel_commands)
add_custom_command(OUTPUT treesel.1 COMMAND treesel_reference man > treesel.1 DEPENDS treesel_reference)
add_custom_command(OUTPUT treesel.bash COMMAND treesel_reference bash > treesel.bash DEPENDS treesel_reference)
add_custom_target(manuals ALL DEPENDS treesel.1 treesel.bash)
add_custom_target(reference COMMAND treesel_reference markdown > ${PROJECT_SOURCE_DIR}/docs/reference.md)

# Libraries outside the system's folders, as in a conda environment, are still found after installation.
set_target_properties(treesel PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS treesel)
install(FILES ${PROJECT_BINARY_DIR}/treesel.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/treesel.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME treesel)
install(DIRECTORY data workflow DESTINATION ${CMAKE_INSTALL_DATADIR}/treesel PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md CITATION.cff LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/treesel)
install(TARGETS treesel_library EXPORT treesel-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT treesel-targets NAMESPACE treesel:: DESTINATION ${package_dir})
write_basic_package_version_file(treesel-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/treesel-config.cmake cmake/utf8proc.cmake ${PROJECT_BINARY_DIR}/treesel-config-version.cmake
        DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The treesel authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "mafft, snakemake")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Ranks candidate trees by misclassification and tests them by likelihood.")
include(CPack)
