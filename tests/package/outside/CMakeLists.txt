cmake_minimum_required(VERSION 3.22)
project(outside LANGUAGES CXX)

find_package(wordwarp 0.1 REQUIRED)
add_executable(released released.cpp)
target_link_libraries(released PRIVATE wordwarp::wordwarp)
