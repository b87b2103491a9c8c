systole_module(lower PUBLIC systole::isa)
