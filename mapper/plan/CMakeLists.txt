systole_module(plan PUBLIC systole::lower systole::rewrite)
