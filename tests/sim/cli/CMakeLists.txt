find_path(VALIJSON_INCLUDE_DIR valijson/validator.hpp REQUIRED)

systole_tests(cli systole::report onnx util)
add_dependencies(test_cli systole)
target_include_directories(test_cli SYSTEM PRIVATE ${VALIJSON_INCLUDE_DIR})
target_compile_definitions(test_cli PRIVATE SYSTOLE_PROGRAM="$<TARGET_FILE:systole>"
                                            VALIJSON_USE_EXCEPTIONS=1)
