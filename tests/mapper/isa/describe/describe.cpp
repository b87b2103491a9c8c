// Prints what is made from the lists of fields and registers: `package` for rtl/isa_pkg.sv, or
// `tables` for the end of docs/isa.md.

#include <fmt/format.h>

#include <cctype>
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

  template <typename T>
  void operator()(const Field& field, T& /*value*/) {
    (items ? *items : own).fields.push_back(field);
  }
  template <typename Items, typename VisitItem>
  void each(std::string_view name, Items& all, VisitItem visit_item) {
    items = {std::string(name), {}, std::ssize(all)};
    visit_item(all[0], 0);
  }
};

template <typename T>
Command command_of(std::string name, Int bytes) {
  Command command{{std::move(name)}, bytes};
  T value;
  visit_fields(value, command);
  return command;
}

std::vector<Command> commands() {
  return {command_of<Header>("header", kHeaderBytes), command_of<Move>("move", kMoveBytes),
          command_of<Compute>("compute", kComputeBytes)};
}

std::vector<std::pair<std::string_view, Int>> counters() {
  std::vector<std::pair<std::string_view, Int>> offsets;
  for (const auto counted : registers::kCounted) {
    for (const auto& [name, field] : kCounterFields) {
      if (field == counted) offsets.emplace_back(name, registers::kCounters + 8 * offsets.size());
    }
  }
  offsets.emplace_back("saturated_outputs", registers::kSaturated);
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

void print_struct(const Record& record, const std::optional<Record>& items) {
  fmt::print("\n  typedef struct packed {{\n");
  if (items) {
    fmt::print("    logic [{}:0] {}_items;  // {} of {}_t, item 0 lowest\n",
               items->count * items->bits() - 1, items->name, items->count, items->name);
  }
  for (auto field = record.fields.rbegin(); field != record.fields.rend(); ++field) {
    fmt::print("    logic [{}:0] {};{}\n", field->bits - 1, field->name,
               field->least < 0 ? "  // signed" : "");
  }
  fmt::print("  }} {}_t;\n", record.name);
  fmt::print("  localparam int unsigned {}Bits = {};\n", camel(record.name),
             record.bits() + (items ? items->count * items->bits() : 0));
}

void print_package() {
  fmt::print(
      "// The commands and registers; see docs/isa.md. `tests/mapper/isa/generated --update` "
      "makes\n"
      "// this file from mapper/isa.\n"
      "package isa_pkg;\n\n  // verilator lint_off UNUSEDPARAM\n");
  print_constant("queue_depth", kQueueDepth);
  for (const auto& [own, bytes, items] : commands()) {
    if (items) print_struct(*items, {});
    print_struct(own, items);
    print_constant(own.name + "_bytes", bytes);
    print_constant(own.name + "_tag", own.fields[0].least);
  }
  fmt::print("\n");
  for (const Fault fault : values_of<Fault>()) {
    print_constant(fmt::format("fault_{}", name_of(fault)), static_cast<Int>(fault));
  }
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
  for (const auto& [own, bytes, items] : commands()) {
    fmt::print("\n### The {}, of {} bytes\n", own.name, bytes);
    print_rows(own, 0);
    if (!items) continue;
    fmt::print("\nFrom bit {}, {} times, each `{}` has {} bits:\n", own.bits(), items->count,
               items->name, items->bits());
    print_rows(*items, 0);
  }
}

}  // namespace
}  // namespace systole

int main(int argc, char** argv) {
  argc > 1 && std::string_view(argv[1]) == "package" ? systole::print_package()
                                                     : systole::print_tables();
}
