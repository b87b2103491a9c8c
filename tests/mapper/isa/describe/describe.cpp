// Prints what is made from the lists of fields and registers: `package` for rtl/isa_pkg.sv, or
// `tables` for the end of docs/isa.md.

#include <fmt/format.h>

#include <cctype>
#include <set>
#include <vector>

#include "mapper/isa/fields.h"
#include "mapper/isa/registers.h"

namespace systole {
namespace {

// A command's fields, or those of an item that repeats in it.
struct Record {
  std::string name;
  std::vector<Field> fields{};
  Int count = 1;

  int bits() const {
    int sum = 0;
    for (const Field& field : fields) sum += field.bits;
    return sum;
  }
};

struct Command {
  Record own;
  Int bytes;
  std::optional<Record> items{};  // they follow the command's own fields
  Record last{};                  // and these follow them
  bool in_item = false;

  template <typename T>
  void operator()(const Field& field, T& /*value*/) {
    (in_item ? *items : items ? last : own).fields.push_back(field);
  }
  template <typename Items, typename VisitItem>
  void each(std::string_view name, Items& all, VisitItem visit_item) {
    items = {std::string(name), {}, std::ssize(all)};
    in_item = true;
    visit_item(all[0], 0);
    in_item = false;
  }

  int bits_before_last() const { return own.bits() + (items ? items->count * items->bits() : 0); }
};

template <typename T>
Command command_of(std::string name, Int bytes) {
  Command command{{std::move(name)}, bytes};
  T value;
  visit_fields(value, command);
  return command;
}

std::vector<Command> commands() {
  return {command_of<Header>("header", kHeaderBytes),
          command_of<Move>("move", kMoveBytes),
          command_of<Compute>("compute", kComputeBytes),
          command_of<VectorWord>("vector_word", kMoveBytes),
          command_of<StreamsWord>("streams_word", kMoveBytes),
          command_of<KernelWord>("kernel_word", kMoveBytes)};
}

std::vector<std::pair<std::string_view, Int>> counters() {
  std::vector<std::pair<std::string_view, Int>> offsets;
  registers::for_each_counter([&](auto counted, Int offset) {
    for (const auto& [name, field] : kCounterFields) {
      if (field == counted) offsets.emplace_back(name, offset);
    }
  });
  offsets.emplace(offsets.begin() + registers::kCounted.size(), "saturated_outputs",
                  registers::kSaturated);
  return offsets;
}

std::string camel(std::string_view name) {
  std::string text;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name[i] == '_') continue;
    text += i == 0 || name[i - 1] == '_' ? static_cast<char>(std::toupper(name[i])) : name[i];
  }
  return text;
}

void print_constant(std::string_view name, Int value) {
  fmt::print("  localparam int unsigned {} = 'h{:x};\n", camel(name), value);
}

template <typename Enum>
void print_constants(std::string_view prefix) {
  fmt::print("\n");
  for (const Enum value : values_of<Enum>()) {
    print_constant(fmt::format("{}_{}", prefix, name_of(value)), static_cast<Int>(value));
  }
}

void print_members(const Record& record) {
  for (auto field = record.fields.rbegin(); field != record.fields.rend(); ++field) {
    fmt::print("    logic [{}:0] {};{}\n", field->bits - 1, field->name,
               field->least < 0 ? "  // signed" : "");
  }
}

void print_struct(const Command& command) {
  fmt::print("\n  typedef struct packed {{\n");
  print_members(command.last);
  if (const auto& items = command.items) {
    fmt::print("    logic [{}:0] {}_items;  // {} of {}_t, item 0 lowest\n",
               items->count * items->bits() - 1, items->name, items->count, items->name);
  }
  print_members(command.own);
  fmt::print("  }} {}_t;\n", command.own.name);
  fmt::print("  localparam int unsigned {}Bits = {};\n", camel(command.own.name),
             command.bits_before_last() + command.last.bits());
}

void print_package() {
  fmt::print(
      "// The commands and registers; see docs/isa.md. `tests/mapper/isa/generated --update` "
      "makes\n"
      "// this file from mapper/isa.\n"
      "package isa_pkg;\n\n  // verilator lint_off UNUSEDPARAM\n");
  print_constant("queue_depth", kQueueDepth);
  print_constant("registers", kRegisters);
  print_constant("pieces_in_flight", kPiecesInFlight);
  print_constant("streams", kStreams);
  print_constant("first_streams", kFirstStreams);
  print_constant("max_instructions", kMaxInstructions);
  print_constant("word_instructions", kWordInstructions);
  std::set<std::string> printed;
  for (const Command& command : commands()) {
    if (command.items && printed.insert(command.items->name).second)
      print_struct({*command.items, 0});
    print_struct(command);
    print_constant(command.own.name + "_bytes", command.bytes);
    print_constant(command.own.name + "_tag", command.own.fields[0].least);
  }
  print_constants<Instruction::Op>("op");
  print_constants<Instruction::Access>("access");
  print_constants<Fault>("fault");
  fmt::print("\n");
  print_constant("id_value", registers::kIdValue);
  for (const auto& [name, offset, meaning] : registers::kDescriptions) {
    print_constant(fmt::format("reg_{}", name), offset);
  }
  for (const auto& [name, offset] : counters()) print_constant(fmt::format("reg_{}", name), offset);
  fmt::print("  // verilator lint_on UNUSEDPARAM\n\nendpackage\n");
}

void print_rows(const Record& record, int first) {
  fmt::print("\n| From bit | Bits | Field | Is |\n|---:|---:|---|---|\n");
  for (const auto& [name, bits, meaning, least, most] : record.fields) {
    const std::string limits = least == most      ? fmt::format("; always 0x{:X}", least)
                               : least < 0        ? "; signed"
                               : least > 0        ? "; not 0"
                               : most < kMaxCount ? fmt::format("; at most {}", most)
                                                  : "";
    fmt::print("| {} | {} | `{}` | {}{} |\n", first, bits, name, meaning, limits);
    first += bits;
  }
}

void print_tables() {
  fmt::print("## Tables\n\n### Registers\n\n| Offset | Register | Is |\n|---|---|---|\n");
  for (const auto& [name, offset, meaning] : registers::kDescriptions) {
    fmt::print("| 0x{:02X} | `{}` | {} |\n", offset, name, meaning);
  }
  for (const auto& [name, offset] : counters()) {
    fmt::print("| 0x{:02X} | `{}` | a counter of 64 bits |\n", offset, name);
  }
  std::set<std::string> printed;
  for (const Command& command : commands()) {
    const auto& items = command.items;
    std::string title = command.own.name;
    std::ranges::replace(title, '_', ' ');
    fmt::print("\n### The {}, of {} bytes\n", title, command.bytes);
    print_rows(command.own, 0);
    if (!items) continue;
    const bool is_new = printed.insert(items->name).second;
    fmt::print("\nFrom bit {}, {} times, each `{}` has {} bits{}\n", command.own.bits(),
               items->count, items->name, items->bits(), is_new ? ":" : ", as above.");
    if (is_new) print_rows(*items, 0);
    if (command.last.fields.empty()) continue;
    fmt::print("\nAfter those:\n");
    print_rows(command.last, command.bits_before_last());
  }
}

}  // namespace
}  // namespace systole

int main(int argc, char** argv) {
  argc > 1 && std::string_view(argv[1]) == "package" ? systole::print_package()
                                                     : systole::print_tables();
}
