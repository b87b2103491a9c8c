#include "sim/cli/command.h"
#include "sim/cli/console.h"
#include "sim/cli/options.h"
#include "sim/io/built_in.h"
#include "sim/report/escape.h"
#include "sim/report/text.h"

namespace systole {
namespace {

std::string catalog_table(Catalog catalog) {
  Table table(
      {{std::string(name_of(catalog)), Table::Align::left}, {"description", Table::Align::left}});
  for (const auto& [name, description] : built_ins(catalog)) table.add_row({name, description});
  return table.text();
}

std::string catalog_json(Catalog catalog) {
  std::string items;
  for (const auto& [name, description] : built_ins(catalog)) {
    items += fmt::format("{}\n    {{\"name\": {}, \"description\": {}}}", items.empty() ? "" : ",",
                         json_string(name), json_string(description));
  }
  return fmt::format("[{}\n  ]", items);
}

ExitStatus list(const Arguments& arguments) {
  using enum Catalog;
  if (arguments.has(option::kJson)) {
    print_result(
        fmt::format("{{\n  \"workloads\": {},\n  \"hardware\": {},\n  \"technologies\": {},\n"
                    "  \"dram\": {}\n}}\n",
                    catalog_json(workloads), catalog_json(hardware), catalog_json(technology),
                    catalog_json(dram)));
  } else {
    print_result(fmt::format("{}\n{}\n{}\n{}", catalog_table(workloads), catalog_table(hardware),
                             catalog_table(technology), catalog_table(dram)));
  }
  return ExitStatus::done;
}

}  // namespace

Command list_command() {
  return {
      .name = "list",
      .operand = "",
      .summary = "list the built-in workloads, hardware, technologies and DRAM",
      .details =
          "Lists the names that stand for a WORKLOAD, for --hw, and for --set technology=\n"
          "and --set dram=.",
      .options = {option::kJson},
      .examples = {"systole list", "systole list --json"},
      .run = list,
  };
}

}  // namespace systole
