add_test(NAME directions COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/directions)
add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install ${PROJECT_BINARY_DIR})
add_test(NAME docs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs $<TARGET_FILE:systole>)
set_tests_properties(docs PROPERTIES ENVIRONMENT ${test_cache})

# Built here too, so that the compiler's warnings and the linters reach it.
add_library(example OBJECT ${PROJECT_SOURCE_DIR}/docs/example/example.cpp)
target_link_libraries(example PRIVATE systole_library)

add_executable(platform ${PROJECT_SOURCE_DIR}/docs/platform/platform.cpp)
target_link_libraries(platform PRIVATE systole_library systole::model)
add_test(NAME platform COMMAND platform)
