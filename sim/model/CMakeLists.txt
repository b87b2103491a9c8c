systole_module(model PUBLIC systole::isa PkgConfig::SystemC PRIVATE PkgConfig::Highway)
target_compile_options(systole_model PRIVATE -O3)
# Nothing reads the host's floating-point flags, and without them more loops can be vectorised.
set_source_files_properties(vector/arithmetic.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
# dispatch.h never picks these.
target_compile_definitions(systole_model PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)")
