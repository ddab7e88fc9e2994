cmake_minimum_required(VERSION 3.22)
project(treesel VERSION 0.1.0 DESCRIPTION "Which candidate phylogenetic tree should you believe?" LANGUAGES CXX)

option(TREESEL_TESTS "Build the tests" ON)
option(TREESEL_WERROR "Treat compiler warnings as errors" OFF)
option(TREESEL_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
find_package(Boost REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
include(cmake/utf8proc.cmake)

# Without contraction, a seed gives the same clusters whether or not the CPU fuses multiplies and adds.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off -fno-math-errno
                    $<$<BOOL:${TREESEL_WERROR}>:-Werror>)
# GCC raises these two on correct uses of std::string and std::optional (GCC bugs 105329 and 80635).
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>")
if(TREESEL_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|reference)/[^/]+$")
add_library(treesel_library STATIC ${library_sources})
add_library(treesel::treesel ALIAS treesel_library)
set_target_properties(treesel_library PROPERTIES OUTPUT_NAME treesel EXPORT_NAME treesel)
target_compile_features(treesel_library PUBLIC cxx_std_20)
target_include_directories(treesel_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
target_link_libraries(treesel_library
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json Eigen3::Eigen
  PRIVATE $<BUILD_INTERFACE:Boost::headers> hwy::hwy spdlog::spdlog TBB::tbb treesel::utf8proc ZLIB::ZLIB)
# Highway 1.0 builds its vector-popcount target only on request. No CPU in use stops at SSSE3, and the kernels
# keep vectors in arrays, which rules out the targets whose vectors have no fixed size.
set(highway_targets HWY_WANT_AVX3_DL "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
target_compile_definitions(treesel_library PRIVATE ${highway_targets})
set_property(SOURCE src/core/version.cpp PROPERTY COMPILE_DEFINITIONS TREESEL_VERSION="${PROJECT_VERSION}")

include(cmake/page.cmake)
embed_page(${PROJECT_SOURCE_DIR}/src/report/page ${PROJECT_BINARY_DIR}/generated/page.inc)
set_property(SOURCE src/report/page.cpp PROPERTY INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)

file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.cpp)
list(FILTER command_sources EXCLUDE REGEX "/main.cpp$")
add_library(treesel_commands OBJECT ${command_sources})
target_include_directories(treesel_commands PUBLIC src)
target_link_libraries(treesel_commands PUBLIC treesel::treesel CLI11::CLI11)
# The commands only wire options to the library, and CLI11 is slow to optimise.
target_compile_options(treesel_commands PUBLIC $<$<CONFIG:Release>:-O1>)

add_executable(treesel src/cli/main.cpp)
target_link_libraries(treesel PRIVATE treesel_commands)

add_executable(kernel_rate EXCLUDE_FROM_ALL bench/kernel_rate.cpp)
target_include_directories(kernel_rate PRIVATE bench)
target_compile_definitions(kernel_rate PRIVATE ${highway_targets})
target_link_libraries(kernel_rate PRIVATE treesel::treesel hwy::hwy)

include(cmake/install.cmake)

if(TREESEL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
