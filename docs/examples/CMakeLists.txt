cmake_minimum_required(VERSION 3.22)
project(examples LANGUAGES CXX)

find_package(wordwarp 0.1 REQUIRED)
foreach(name concordance vectors)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE wordwarp::wordwarp)
endforeach()
