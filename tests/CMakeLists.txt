find_package(GTest REQUIRED)

# Tests spend their time in the product's code, so optimising their own only slows the build.
add_compile_options(-O0)

# Verilated arrays stay out of the user's cache, and serve every build of this checkout.
set(test_cache XDG_CACHE_HOME=${PROJECT_SOURCE_DIR}/.cache)

add_subdirectory(support)

# Makes one test program from the sources in the current folder, linked to the given libraries.
# Test suites whose names start with `Long` run only under `scripts/test --long`.
function(systole_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE systole::test_support ${ARGN})
  add_test(NAME ${name} COMMAND test_${name} --gtest_filter=-Long*:*/Long*)
  add_test(NAME ${name}_long COMMAND test_${name} --gtest_filter=Long*:*/Long* CONFIGURATIONS long)
  set_tests_properties(${name} ${name}_long PROPERTIES ENVIRONMENT ${test_cache})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS mapper/*/CMakeLists.txt sim/*/CMakeLists.txt
     rtl/CMakeLists.txt product/CMakeLists.txt released/CMakeLists.txt
     bench/CMakeLists.txt)
foreach(file IN LISTS folders)
  cmake_path(GET file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
