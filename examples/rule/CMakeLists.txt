cmake_minimum_required(VERSION 3.25)
project(port_labels LANGUAGES CXX)

find_package(weft 0.2 REQUIRED)

add_library(port_labels MODULE port_labels.cpp)
target_link_libraries(port_labels PRIVATE weft::discovery)
set_target_properties(port_labels PROPERTIES PREFIX "")
