# Makes the program bench_NAME from NAME.cpp, linked to the given libraries.
function(systole_bench name)
  add_executable(bench_${name} ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE ${ARGN})
endfunction()

systole_bench(rtl systole::cosim systole::io systole::run systole::test_support)
systole_bench(search systole::search systole::test_support)
systole_bench(import systole::io systole::run onnx)
systole_bench(sgemm dnnl)

# The script `dram` sets this.
if(DRAMSIM3_DIR)
  add_executable(bench_dram EXCLUDE_FROM_ALL dram.cc)
  target_include_directories(bench_dram SYSTEM PRIVATE ${DRAMSIM3_DIR}/src ${DRAMSIM3_DIR}/ext/headers)
  target_link_libraries(bench_dram PRIVATE systole::io systole::run ${DRAMSIM3_DIR}/libdramsim3.so)
endif()
