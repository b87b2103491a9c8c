cmake_minimum_required(VERSION 3.25)
project(systole VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Mapper and simulator of a systolic-array accelerator for deconvolution")

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)
find_package(Boost REQUIRED COMPONENTS program_options)
find_package(nlohmann_json REQUIRED)
find_package(SQLiteCpp REQUIRED)
include(cmake/Module.cmake)
include(cmake/Embed.cmake)
include(cmake/SourceHash.cmake)

# In order of dependency: a module uses only those above it.
add_subdirectory(mapper/workload)
add_subdirectory(mapper/hardware)
add_subdirectory(mapper/isa)
add_subdirectory(mapper/lower)
add_subdirectory(mapper/cost)
add_subdirectory(mapper/search)
add_subdirectory(mapper/rewrite)
add_subdirectory(mapper/plan)
add_subdirectory(sim/os)
add_subdirectory(sim/golden)
add_subdirectory(sim/model)
add_subdirectory(sim/cosim)
add_subdirectory(sim/run)
add_subdirectory(sim/io)
add_subdirectory(sim/report)
add_subdirectory(sim/sweep)
add_subdirectory(sim/cli)

# The tests spend most of their time in the search. Optimising the rest would cost more than it saves.
foreach(module IN ITEMS hardware isa lower cost search)
  target_compile_options(systole_${module} PRIVATE $<$<CONFIG:Sanitize>:-O1>)
endforeach()

include(cmake/Install.cmake)

option(BUILD_TESTING "Build the tests and benchmarks" OFF)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
