#pragma once

#include <map>
#include <string>
#include <vector>

#include "mapper/workload/format.h"

namespace systole {

// The unit costs of a process node.
struct Technology {
  struct Circuit {
    double pj = 0;  // per use
    double um2 = 0;
  };
  struct SramBank {
    Int bytes = 0;
    double read_pj = 0;  // per 64 bits
    double write_pj = 0;
    double mm2 = 0;
    double leakage_mw = 0;
  };

  std::string name;
  std::map<Format, Circuit> multiply;  // for each array format
  std::map<Format, Circuit> add;       // for int32 and fp32
  Circuit register_bit;
  std::vector<SramBank> sram;  // at least two, by rising size
  double dram_pj_per_bit = 0;
  double logic_leakage_mw_per_mm2 = 0;
};

}  // namespace systole
