cmake_minimum_required(VERSION 3.25)
project(platform LANGUAGES CXX)

find_package(systole 0.1 REQUIRED)
add_executable(platform platform.cpp)
target_link_libraries(platform PRIVATE systole::systole systole::model)
