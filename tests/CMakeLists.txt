find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "No Catch2: the tests are left out")
  return()
endif()

# One test program per room, so that a change rebuilds and reruns little.
add_library(test_support STATIC support/main.cpp support/samples.cpp)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC TREESEL_DATA="${PROJECT_SOURCE_DIR}/data")
target_compile_options(test_support PUBLIC $<$<CONFIG:Release>:-O0>)
target_link_libraries(test_support PUBLIC treesel::treesel Catch2::Catch2)

foreach(room core seq tree table cluster traits score likelihood build simulate select report)
  file(GLOB sources CONFIGURE_DEPENDS ${room}/*.cpp)
  if(sources)
    add_executable(test_${room} ${sources})
    target_link_libraries(test_${room} PRIVATE test_support)
    add_test(NAME ${room} COMMAND test_${room})
  endif()
endforeach()

find_program(PYTEST NAMES pytest pytest-3)
add_test(NAME cli COMMAND ${PYTEST} -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/cli)
set_tests_properties(cli PROPERTIES ENVIRONMENT "TREESEL=$<TARGET_FILE:treesel>;TREESEL_SANITIZE=${TREESEL_SANITIZE}")

# scripts/fuzz and the package test build these. Listing them tells clang-tidy and editors how they compile.
file(GLOB built_elsewhere CONFIGURE_DEPENDS fuzz/*.cpp package/*.cpp)
add_library(built_elsewhere OBJECT EXCLUDE_FROM_ALL ${built_elsewhere})
target_compile_definitions(built_elsewhere PRIVATE FORMATS=fasta)
target_link_libraries(built_elsewhere PRIVATE treesel::treesel)
