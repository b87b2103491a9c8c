systole_module(rewrite PUBLIC systole::workload)
