# find_package(treesel) gives the target treesel::treesel. It is a static library, so it brings its dependencies.
include(CMakeFindDependencyMacro)
find_dependency(Eigen3 NO_MODULE)
foreach(package fmt hwy nlohmann_json spdlog TBB ZLIB)
  find_dependency(${package})
endforeach()
include(${CMAKE_CURRENT_LIST_DIR}/utf8proc.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/treesel-targets.cmake)
