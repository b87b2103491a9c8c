#pragma once

#include "mapper/isa/program.h"
#include "mapper/isa/zeroed_bytes.h"

namespace systole {

// All that an engine is given: DRAM from address 0, and what the host writes to the registers.
struct Image {
  ZeroedBytes memory;
  Int program_address = 0;
  Int program_bytes = 0;
  Range output;  // the bytes that the program stores
  Format output_format = Format::int32;

  std::span<std::byte> stored() { return std::span(memory).subspan(output.begin, output.size()); }
  Tensor output_tensor() {  // a copy of those, in the machine's layout
    Tensor tensor(output_format, {output.size() / bytes_of(output_format)});
    std::ranges::copy(stored(), tensor.bytes().begin());
    return tensor;
  }
};

constexpr Int kMaxImageBytes = Int{16} << 30;

// Encodes a valid program, and lays out its inputs, and its constants as its loads want them.
// Throws InputError past kMaxImageBytes.
Image assemble(const Program& program, const Hardware& hardware, const Operands& operands);

}  // namespace systole
