systole_module(os PUBLIC systole::workload)
