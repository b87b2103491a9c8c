systole_tests(io systole::io systole::golden systole::run nlohmann_json::nlohmann_json onnx)
add_subdirectory(fuzz)
