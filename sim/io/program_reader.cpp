#include <memory>
#include <set>

#include "mapper/isa/validator.h"
#include "sim/io/program_file.h"
#include "sim/io/program_lines.h"

namespace systole {
namespace {

using namespace program_text;

// Reads the lines that name an axis, outermost first. Returns the rank that they imply.
template <typename Axes>
int read_axes(Lines& lines, Words axis_names, Axes& axes) {
  int rank = 1;
  std::size_t first_free = 0;
  while (const auto axis = lines.accept_one_of(axis_names)) {
    if (*axis < first_free) lines.fail("axis {} is repeated or out of order", axis_names[*axis]);
    lines.read(axes[*axis]);
    first_free = *axis + 1;
    rank = std::max<int>(rank, axes.size() - *axis);
  }
  return rank;
}

void read_transfer(Lines& lines, Int version, Transfer& transfer) {
  if (version > 1) return lines.read(transfer);
  TransferOfVersion1 old{transfer};
  lines.read(old);
  transfer = old.migrated();
}

void read_vector(Lines& lines, VectorCommand& command) {
  lines.read(command);
  while (lines.accept("stream")) {
    if (command.streams.size() == kStreams)
      lines.fail("a command has at most {} streams", kStreams);
    lines.read(command.streams.emplace_back());
  }
}

bool at_entry(const Lines& lines) { return lines.at("layer") || lines.at("pass"); }

// Returns false where the layer's steps have ended.
bool read_step(Lines& lines, Int version, Step& step) {
  enum Command : std::size_t { load, store, empty, compute, vector, instruction };
  constexpr auto kFollowers = name_list("load", "store", "empty", "compute", "vector",
                                        "instruction", "step", "layer", "pass", "end");
  constexpr auto kRegions = names(Region{});

  if (at_entry(lines) || lines.at("end")) return false;
  lines.expect("step");
  lines.next();
  step = {};
  for (Int count = 0; !lines.at("step") && !at_entry(lines) && !lines.at("end"); ++count) {
    if (count == kMaxStepCommands) {
      lines.fail("the step has more commands than the limit of {}", kMaxStepCommands);
    }
    const std::size_t command = lines.expect_one_of(kFollowers);
    if (command == compute) {
      lines.read(step.computes.emplace_back());
      read_axes(lines, kComputeAxes, step.computes.back().axes);
      continue;
    }
    if (command == vector) {
      read_vector(lines, step.vectors.emplace_back());
      step.vectors.back().after = std::ssize(step.transfers);
      continue;
    }
    if (command == instruction) {
      if (!step.vectors.empty())
        lines.fail("a step's instructions come before its vector commands");
      lines.read(step.kernel.emplace_back());
      continue;
    }
    Transfer& transfer = step.transfers.emplace_back();
    transfer.region = static_cast<Region>(lines.expect_one_of(kRegions));
    if (transfer.is_store() != (command != load)) {
      lines.fail("the output is stored or emptied, and the other tensors are loaded");
    }
    read_transfer(lines, version, transfer);
    transfer.zeros = command == empty;
  }
  return true;
}

// `lines` stand at the first step of a program that has been read before.
Int find_line(Lines lines, Int version, CommandPlace place) {
  using enum CommandPlace::Kind;
  Step passed;
  for (Int i = 0; i < place.step; ++i) read_step(lines, version, passed);
  for (Int left = place.index; place.kind != step; lines.take_rest(), lines.next()) {
    const bool counts = place.kind == transfer
                            ? lines.at("load") || lines.at("store") || lines.at("empty")
                            : lines.at(name_of(place.kind));
    if (counts && left-- == 0) break;
  }
  return lines.position().number;
}

Yaml read_hardware(Lines& lines, const std::filesystem::path& path) {
  lines.expect("hardware");
  // Each line keeps its number, for messages.
  std::string yaml;
  Int number = 1;
  for (lines.next(); !at_entry(lines); lines.next()) {
    if (lines.position().offset > kMaxProgramHardwareBytes) {
      lines.fail("no layer begins within the limit of {} bytes", kMaxProgramHardwareBytes);
    }
    yaml.append(lines.position().number - number, '\n').append(lines.text());
    number = lines.position().number;
    lines.take_rest();
  }
  return Yaml::parse(yaml + '\n', path.string(), path.parent_path());
}

std::string read_name(Lines& lines) {
  try {
    return Yaml::parse(std::string(lines.take_rest()) + '\n', "").text();
  } catch (const InputError&) {
    lines.fail("expected the layer's name, in double quotes unless it is plain");
  }
}

Layer plain_layer(const std::string& name, Op op, const Convolution& conv, int rank) {
  if (op == Op::conv || op == Op::conv_transpose) return conv_layer(name, conv, rank);
  const Int m = conv.axes.back().input;
  Layer layer = op == Op::linear
                    ? linear_layer(name, conv.batch, m, conv.channels, conv.filters, conv.bias)
                    : matmul_layer(name, conv.groups, m, conv.channels, conv.filters, conv.bias);
  if (layer.conv != conv) {
    throw InputError("{} takes only {}, channels, filters, bias and the input of w", name_of(op),
                     op == Op::linear ? "batch" : "groups");
  }
  return layer;
}

Layer read_shape(Lines& lines, const std::string& name, const std::filesystem::path& path) {
  const Int number = lines.position().number;
  lines.expect("shape");
  const auto op = static_cast<Op>(lines.expect_one_of(names(Op{})));
  Convolution conv;
  conv.transposed = op == Op::conv_transpose;
  conv.matmul = op == Op::matmul;
  lines.read(conv);
  const int rank = read_axes(lines, kConvAxes, conv.axes);
  try {
    return plain_layer(name, op, conv, rank);
  } catch (const InputError& error) {
    throw InputError("{}:{}: {}", path.string(), number, error.what());
  }
}

// All that comes before `finish`.
void read_heading(Lines& lines, bool is_pass, const std::filesystem::path& path,
                  ProgramFile::Entry& entry) {
  entry.layer = !is_pass || lines.at("shape") ? read_shape(lines, entry.layer.name, path)
                                              : vector_layer(entry.layer.name, "vector", {});
  Program& program = entry.program;
  if (is_pass) {
    Tensors tensors;
    lines.expect("tensors");
    lines.read(tensors);
    while (lines.accept("operand")) lines.read(tensors.operands.emplace_back());
    program = std::move(tensors);
    program.stands_alone = false;
    return;
  }
  const Convolution& conv = entry.layer.conv;
  program.region_elements = {conv.input_elements(), conv.weight_elements(), conv.bias_elements(),
                             conv.output_elements()};
  program.constant_weights = !conv.matmul;
}

void read_program(Lines& lines, Int version, const std::filesystem::path& path,
                  ProgramFile::Entry& entry) {
  Program& program = entry.program;
  lines.expect("finish");
  lines.read(program.finish);
  lines.expect("scratchpad");
  lines.read(program);
  program.open = [path, version, start = lines.position()]() -> StepReader {
    return [version, steps = std::make_shared<Lines>(path, start)](Step& step) {
      return read_step(*steps, version, step);
    };
  };
  entry.line_of = [path, version, start = lines.position()](CommandPlace place) {
    return find_line(Lines(path, start), version, place);
  };
  for (Step step; read_step(lines, version, step);) continue;
}

}  // namespace

ProgramFile read_programs(const std::filesystem::path& path, std::span<const Setting> settings) {
  Lines lines(path);
  if (!lines.accept(kSignature)) {
    lines.fail("a program begins with '{} {}'; --trace program writes one", kSignature,
               kVersions.back());
  }
  const auto known = lines.accept_one_of(kVersions);
  if (!known) {
    lines.fail("the version is '{}', and only 1 to {} can be read", lines.take_word(),
               kVersions.back());
  }
  const Int version = static_cast<Int>(*known) + 1;
  lines.next();

  const Yaml hardware = read_hardware(lines, path);
  ProgramFile file{parse_hardware(hardware, settings), parse_hardware(hardware).array.format, {}};
  std::set<std::string> taken;
  while (!lines.accept("end")) {
    const bool is_pass = lines.expect_one_of(name_list("layer", "pass")) == 1;
    const std::string name = read_name(lines);
    if (!taken.insert(name).second) lines.fail("an earlier layer is named '{}' too", name);
    lines.next();
    file.layers.emplace_back().layer.name = name;
    read_heading(lines, is_pass, path, file.layers.back());
    read_program(lines, version, path, file.layers.back());
    auto& [layer, program, line_of] = file.layers.back();
    layer.relu = program.finish.relu;
    layer.clip = program.finish.clip;
    layer.shift = program.finish.shift;
    layer.output_format = program.finish.format;
  }
  lines.require_no_more_lines();
  return file;
}

}  // namespace systole
