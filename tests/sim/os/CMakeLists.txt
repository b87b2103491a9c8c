systole_tests(os systole::os)
