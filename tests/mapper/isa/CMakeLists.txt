systole_tests(isa)

add_executable(describe_isa describe/describe.cpp)
target_link_libraries(describe_isa PRIVATE systole::isa)
add_test(NAME generated_from_isa COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/generated --check
                                         $<TARGET_FILE:describe_isa>)
