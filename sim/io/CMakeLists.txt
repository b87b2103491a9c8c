systole_module(io PUBLIC systole::lower systole::os
               PRIVATE yaml-cpp onnx_proto PkgConfig::Minizip PkgConfig::Inih csv)

set(configs ${PROJECT_SOURCE_DIR}/configs)
file(GLOB files CONFIGURE_DEPENDS
     ${configs}/dram/*.yaml ${configs}/hardware/*.yaml
     ${configs}/technology/*.yaml ${configs}/workloads/*.yaml)
systole_embed(systole_io config_files ${configs} ${files})
