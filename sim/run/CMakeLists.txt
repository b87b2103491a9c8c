systole_module(run PUBLIC systole::search systole::plan
               PRIVATE systole::cosim systole::golden cereal::cereal PkgConfig::xxHash TBB::tbb)
set_source_files_properties(generate.cpp PROPERTIES COMPILE_OPTIONS -O3)
