systole_tests(cosim systole::cosim systole::io systole::os systole::run)
target_compile_definitions(test_cosim PRIVATE SYSTOLE_TEST_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
