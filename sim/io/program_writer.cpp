#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <sstream>

#include "sim/io/program_fields.h"
#include "sim/io/program_file.h"

namespace systole {
namespace {

using namespace program_text;

template <typename T>
std::string value_text(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return std::string(name_of(value));
  } else {
    return fmt::to_string(value);
  }
}

std::string value_text(const Transfer::Bias& bias) {
  return fmt::format("{}:{}", bias.address, bias.count);
}

std::string value_text(const Transfer::Dims& dims) {
  std::string text;
  for (const auto [extent, stride, pitch] : dims) {
    text += fmt::format("{}{}:{}", text.empty() ? "" : ",", extent, stride);
    if (pitch != 0) text += fmt::format(":{}", pitch);
  }
  return text;
}

std::string value_text(Source source) {
  return fmt::format("{}{}", source.negated ? "-" : "", kSources.at(source.index));
}

std::string value_text(std::uint32_t bits) {
  const auto number = std::bit_cast<float>(bits);
  return std::isnan(number) ? fmt::format("{:#x}", bits) : fmt::to_string(number);
}

template <typename T, std::size_t kSize>
std::string value_text(const std::array<T, kSize>& values) {
  std::string text;
  for (const T& value : values) text.append(text.empty() ? "" : ",").append(value_text(value));
  return text;
}

template <typename T>
std::string value_text(const std::optional<T>& value) {
  return value ? value_text(*value) : "";
}

// Leaves out the fields that have their defaults.
template <typename T>
void write_line(OutputFile& file, std::string line, T object) {
  T blank;
  const auto defaults = fields(blank);
  auto fallback = defaults.begin();
  for (const Field& field : fields(object)) {
    std::visit(
        [&](auto* value) {
          if (*value == *std::get<decltype(value)>(fallback->value)) return;
          line.append(" ").append(field.key).append("=").append(value_text(*value));
        },
        field.value);
    ++fallback;
  }
  file.write(line += '\n');
}

Op plain_op(const Layer& layer) {
  if (layer.conv.matmul) return Op::matmul;
  if (layer.conv.transposed) return Op::conv_transpose;
  return layer.op == name_of(Op::linear) ? Op::linear : Op::conv;
}

void write_shape(OutputFile& file, const Layer& layer) {
  const Op op = plain_op(layer);
  write_line(file, fmt::format("shape {}", name_of(op)), layer.conv);
  // An axis of size 1 is written too if the layer has it, because the lines give the rank.
  const Int rank = layer.op == name_of(op) ? std::ssize(layer.output_layout.shape) - 2 : 1;
  bool begun = false;
  for (Int i = 0; i < std::ssize(kConvAxes); ++i) {
    begun = begun || layer.conv.axes[i] != ConvAxis{} || i >= std::ssize(kConvAxes) - rank;
    if (begun) write_line(file, fmt::format("  {}", kConvAxes[i]), layer.conv.axes[i]);
  }
}

// Steps do not matter along an axis of one element.
bool is_trivial(ComputeAxis axis) {
  axis.input.per_position = axis.input.per_tap = axis.weight.per_tap = 1;
  axis.output.per_position = axis.output.per_lane = 1;
  return axis == ComputeAxis{};
}

// The same box, without its dimensions of one element, or the pitches that go without saying.
Transfer::Dims shortest_box(const Transfer& transfer) {
  Transfer::Dims dims = transfer.pitched_dims();
  const auto is_single = [](Transfer::Dim dim) { return dim.extent == 1; };
  dims.erase(std::remove_if(dims.begin(), dims.end(), is_single), dims.end());
  for (std::size_t i = 0; i < dims.size(); ++i) {
    const Int dense = i + 1 < dims.size() ? dims[i + 1].extent * dims[i + 1].pitch : 1;
    if (dims[i].pitch == dense) dims[i].pitch = 0;
  }
  return dims;
}

void write_transfer(OutputFile& file, Transfer transfer) {
  transfer.dims = shortest_box(transfer);
  const std::string_view verb = transfer.zeros ? "empty" : transfer.is_store() ? "store" : "load";
  write_line(file, fmt::format("  {} {}", verb, name_of(transfer.region)), transfer);
}

void write_vector(OutputFile& file, const VectorCommand& command) {
  write_line(file, "  vector", command);
  for (const Stream& stream : command.streams) write_line(file, "    stream", stream);
}

void write_step(OutputFile& file, const Step& step, Int index) {
  file.write(fmt::format("step  # {}\n", index));
  for (const Instruction& instruction : step.kernel) write_line(file, "  instruction", instruction);
  step.for_each_queued([&](const Transfer& transfer) { write_transfer(file, transfer); },
                       [&](const VectorCommand& command) { write_vector(file, command); });
  for (const Compute& compute : step.computes) {
    write_line(file, "  compute", compute);
    for (int i = 0; i < kAxes; ++i) {
      if (is_trivial(compute.axes[i])) continue;
      write_line(file, fmt::format("    {}", kComputeAxes[i]), compute.axes[i]);
    }
  }
}

}  // namespace

ProgramWriter::ProgramWriter(const std::filesystem::path& path, const Hardware& hardware)
    : file_(path) {
  file_.write(fmt::format("{} {}\n\nhardware\n", kSignature, kVersions.back()));
  std::istringstream yaml(hardware_yaml(hardware));
  for (std::string line; std::getline(yaml, line);) file_.write(fmt::format("  {}\n", line));
}

void ProgramWriter::add(const Layer& layer, const Program& program) {
  const bool is_pass = !program.stands_alone;
  file_.write(fmt::format("\n{} {}\n", is_pass ? "pass" : "layer", yaml_scalar(layer.name)));
  if (layer.has_products()) write_shape(file_, layer);
  if (is_pass) {
    write_line(file_, "tensors", Tensors{program});
    for (const Program::Operand& operand : program.operands) write_line(file_, "operand", operand);
  }
  write_line(file_, "finish", program.finish);
  write_line(file_, "scratchpad", program);
  const StepReader read = program.open();
  Step step;
  for (Int index = 0; read(step); ++index) write_step(file_, step, index);
}

void ProgramWriter::commit() {
  file_.write("\nend\n");
  file_.commit();
}

}  // namespace systole
