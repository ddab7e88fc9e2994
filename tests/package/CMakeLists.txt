# A project of its own, which uses the installed library.
cmake_minimum_required(VERSION 3.22)
project(best_tree LANGUAGES CXX)

find_package(treesel 0.1 REQUIRED)
add_executable(best_tree best_tree.cpp)
target_link_libraries(best_tree PRIVATE treesel::treesel)
