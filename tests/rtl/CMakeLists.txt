add_test(NAME rtl_lint COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/lint)
add_test(NAME rtl_synthesis COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/synthesize 2 1)
add_test(NAME rtl_chip_synthesis COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/synthesize coarse)
add_test(NAME rtl_chip_synthesis_long COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/synthesize chip
         CONFIGURATIONS long)
add_test(NAME rtl_macros COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/macros $<TARGET_FILE:systole>)
