add_test(NAME released COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check $<TARGET_FILE:systole>)
set_tests_properties(released PROPERTIES ENVIRONMENT ${test_cache})

add_executable(released_library 0.1.0/library.cpp)
target_link_libraries(released_library PRIVATE systole_library)
add_test(NAME released_library COMMAND released_library)
