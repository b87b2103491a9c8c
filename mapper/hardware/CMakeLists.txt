systole_module(hardware PUBLIC systole::workload)
