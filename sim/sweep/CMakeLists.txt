systole_module(sweep PUBLIC systole::report PRIVATE SQLiteCpp PkgConfig::xxHash TBB::tbb)

# Stored results carry a hash of the sources that compute and confirm them.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE model CONFIGURE_DEPENDS ${root}/mapper/* ${root}/rtl/* ${root}/sim/cosim/*
     ${root}/sim/golden/* ${root}/sim/io/hardware/* ${root}/sim/model/* ${root}/sim/run/*)
list(FILTER model INCLUDE REGEX "\\.(cc|cpp|h|sv)$")
systole_source_hash(systole_sweep model_version ${model} ${root}/sim/io/hardware_file.cpp
                    ${root}/sim/sweep/row.cpp ${root}/sim/sweep/sweep.cpp)
