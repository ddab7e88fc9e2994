find_package(Catch2 REQUIRED)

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
