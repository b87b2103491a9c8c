#include "mapper/isa/image.h"

#include <cstring>

#include "mapper/hardware/geometry.h"
#include "mapper/isa/linker.h"
#include "mapper/workload/error.h"

namespace systole {
namespace {

class Assembler {
 public:
  Assembler(const Program& program, const Hardware& hardware, const Operands& operands)
      : linker_(program, hardware),
        period_(dram_period(hardware)),
        tensors_{&operands.input, &operands.weight, &operands.bias, nullptr} {
    for (const Tensor& other : operands.others) tensors_.push_back(&other);
    const Int output = linker_.base(Region::output);
    image_.output = {output,
                     output + program.elements(Region::output) * bytes_of(program.finish.format)};
    image_.output_format = program.finish.format;
    // Constants are nearly always packed once each, so this spares the copies of a growing vector.
    image_.memory.reserve(std::min(
        linker_.end() + linker_.end() / 16 + std::ssize(operands.weight.bytes()), kMaxImageBytes));
  }

  Image run() && {
    while (const LinkedStep* step = linker_.next()) {
      grow();
      for (const auto& [box, address] : step->newly_placed) place(box, address);
      add_block(*step);
    }
    return std::move(image_);
  }

 private:
  std::span<std::byte> from(Int address) { return std::span(image_.memory).subspan(address); }

  // The bus reads whole words.
  void grow() {
    if (linker_.end() > kMaxImageBytes) {
      throw InputError("its memory image would pass {} bytes, which is the limit", kMaxImageBytes);
    }
    image_.memory.resize(round_up(linker_.end(), period_));
  }

  // A whole tensor lies in its region only if a load looks for it there.
  void place(const Transfer& box, Int address) {
    const Tensor& tensor = *tensors_.at(box.tensor());
    if (!box.packed) {
      std::ranges::copy(tensor.bytes(), from(address).begin());
      return;
    }
    const Int width = bytes_of(tensor.format()), run_bytes = box.run_elements() * width;
    std::byte* to = from(address).data();
    box.for_each_run([&](Int element) {
      std::memcpy(to, tensor.bytes().data() + element * width, run_bytes);
      to += run_bytes;
    });
  }

  void add_block(const LinkedStep& step) {
    const Int address = step.fetch.dram_address;
    if (image_.program_bytes == 0) {
      image_.program_address = address;
      image_.program_bytes = step.fetch.run_bytes;
    } else {
      header_.next_address = address;
      header_.next_bytes = step.fetch.run_bytes;
      encode(header_, from(header_address_));
    }
    header_ = {0, std::ssize(step.next_computes), linker_.sharing()};
    for (const QueueItem& item : step.queue) {
      const std::span<std::byte> bytes = from(address + block_bytes(header_.moves, 0));
      std::visit([&](const auto& command) { encode(command, bytes); }, item);
      header_.moves += queue_places(item);
    }
    header_address_ = address;
    encode(header_, from(address));
    for (Int i = 0; i < header_.computes; ++i) {
      encode(step.next_computes[i], from(address + block_bytes(header_.moves, i)));
    }
  }

  Linker linker_;
  Int period_;
  std::vector<const Tensor*> tensors_;  // as transfers number them
  Image image_;
  Header header_;  // the last so far
  Int header_address_ = 0;
};

}  // namespace

Image assemble(const Program& program, const Hardware& hardware, const Operands& operands) {
  const auto suits = [](const Program::Operand& declared, const Tensor& given) {
    return given.size() == declared.elements && given.format() == declared.format;
  };
  if (!std::ranges::equal(program.operands, operands.others, suits)) {
    throw InputError("the program's further operands are not the tensors that it was given");
  }
  return Assembler(program, hardware, operands).run();
}

}  // namespace systole
