systole_tests(model systole::model systole::cost)
