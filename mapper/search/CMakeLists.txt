systole_module(search PUBLIC systole::cost)

# Inlining the small steps of the bound saves about a tenth of the time.
target_compile_options(systole_search PRIVATE $<$<CONFIG:Release>:-O3>)
