# Makes the program bench_NAME from NAME.cpp, linked to the given libraries.
function(systole_bench name)
  add_executable(bench_${name} ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE ${ARGN})
endfunction()

systole_bench(rtl systole::cosim systole::test_support)
systole_bench(search systole::search systole::test_support)
systole_bench(import systole::io systole::run onnx)
systole_bench(sgemm dnnl)
