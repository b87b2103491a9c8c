systole_module(isa PUBLIC systole::hardware)
