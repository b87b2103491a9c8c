#include "sim/cosim/ports.h"

#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <fstream>

namespace systole {

std::optional<std::string> wrong_port(const std::filesystem::path& header,
                                      const RtlDesign& design) {
  NamedNumbers bits = design.ports, optional = design.optional_ports;
  std::ifstream file(header);
  for (std::string line; std::getline(file, line);) {
    // Verilator declares a port as in VL_IN8(&beat_i,0,0);
    std::array<char, 256> name{};
    char direction = 0;
    int high = 0, low = 0;
    if (std::sscanf(line.c_str(), " VL_%c%*[^(](&%255[^,],%d,%d", &direction, name.data(), &high,
                    &low) != 4) {
      continue;
    }
    if (optional.contains(name.data())) bits.merge(optional);
    const auto known = bits.extract(name.data());
    if (!known && direction == 'I') return fmt::format("nothing drives its input {}", name.data());
    if (known && known.mapped() != high - low + 1) {
      return fmt::format("{} has {} bits, not {}", name.data(), high - low + 1, known.mapped());
    }
  }
  if (bits.empty()) return std::nullopt;
  return fmt::format("it has no port {}", bits.begin()->first);
}

}  // namespace systole
