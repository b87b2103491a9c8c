systole_module(model PUBLIC systole::isa PkgConfig::SystemC PRIVATE PkgConfig::Highway)
target_compile_options(systole_model PRIVATE -O3)
# dispatch.h never picks these.
target_compile_definitions(systole_model PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)")
