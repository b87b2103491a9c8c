systole_module(cosim PUBLIC systole::model PRIVATE systole::os PkgConfig::xxHash ${CMAKE_DL_LIBS})

file(GLOB_RECURSE rtl CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rtl/*.sv)
systole_embed(systole_cosim rtl_files ${PROJECT_SOURCE_DIR}/rtl ${rtl})
file(GLOB harness CONFIGURE_DEPENDS harness/*)
systole_embed(systole_cosim harness_files ${CMAKE_CURRENT_SOURCE_DIR}/harness ${harness})
