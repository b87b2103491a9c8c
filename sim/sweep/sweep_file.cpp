#include <set>

#include "sim/io/built_in.h"
#include "sim/io/input_file.h"
#include "sim/io/workload_file.h"
#include "sim/sweep/sweep.h"

namespace systole {
namespace {

// One value may stand for a list of one.
std::span<const Yaml> list_of(const Yaml& value) {
  if (!value.is_list()) return {&value, 1};
  if (value.items().empty()) value.fail("the list is empty");
  return value.items();
}

// A built-in name as it is, or else a path from the sweep's folder.
std::string locate(Catalog catalog, const Yaml& value) {
  if (is_built_in(catalog, value.text())) return value.text();
  if (std::error_code unreachable; !exists(value.path(), unreachable)) {
    at_place(value.place(), [&] { load_config(catalog, value.text(), value.folder()); });  // throws
  }
  return value.path();
}

HardwareFile read_hardware(const Yaml* value) {
  if (value == nullptr) return HardwareFile("asv");
  const std::string name = locate(Catalog::hardware, *value);
  return at_place(value->place(), [&] { return HardwareFile(name); });
}

ImportOptions import_options(const Yaml& entry) {
  ImportOptions options;
  if (!entry.is_map()) return options;
  entry.allow_keys({"file", "input_shapes"});
  const Yaml* shapes = entry.find("input_shapes");
  for (const Yaml& given : shapes ? shapes->entries() : std::span<const Yaml>()) {
    Shape& shape = options.input_shapes[given.key()];
    for (const Yaml& extent : given.items()) {
      if (shape.size() == Shape::capacity()) given.fail("has over {} axes", Shape::capacity());
      shape.push_back(extent.integer(1, kMaxExtent));
    }
  }
  return options;
}

std::vector<Workload> read_workloads(std::span<const Yaml> entries) {
  std::vector<Workload> workloads;
  UniqueNames names;
  for (const Yaml& entry : entries) {
    const ImportOptions options = import_options(entry);
    const std::string name = locate(Catalog::workloads, entry.is_map() ? entry.at("file") : entry);
    workloads.push_back(at_place(entry.place(), [&] { return load_workload(name, options); }));
    workloads.back().name = names.claim(workloads.back().name);
  }
  return workloads;
}

std::vector<Constraint> read_constraints(const Yaml* given) {
  std::vector<Constraint> constraints;
  if (given == nullptr) return constraints;
  given->allow_keys(names(Metric{}));
  for (const Metric metric : values_of<Metric>()) {
    const Yaml* limits = given->find(name_of(metric));
    if (limits == nullptr) continue;
    if (!limits->is_map() || limits->entries().empty()) {
      limits->fail("expected limits, such as {{max: 12}}");
    }
    limits->allow_keys({"min", "max"});
    Constraint& constraint = constraints.emplace_back(Constraint{metric, {}, {}});
    if (const Yaml* min = limits->find("min")) constraint.min = min->number();
    if (const Yaml* max = limits->find("max")) {
      constraint.max = max->number(constraint.min.value_or(0));
    }
    if (metric == Metric::utilization && std::max(constraint.min, constraint.max) > 1.0) {
      limits->fail("is a share from 0 to 1, not a percentage");
    }
  }
  return constraints;
}

std::vector<Metric> read_objectives(const Yaml* given) {
  if (given == nullptr) return {Metric::cycles, Metric::energy_pj, Metric::area_mm2};
  std::vector<Metric> objectives;
  for (const Yaml& item : list_of(*given)) {
    const auto metric = item.choice<Metric>();
    if (metric == Metric::utilization) {
      item.fail("objectives are minimised; for utilization, give a `min` under `constraints`");
    }
    if (std::ranges::count(objectives, metric) > 0) item.fail("has '{}' twice", item.text());
    objectives.push_back(metric);
  }
  return objectives;
}

std::optional<Engine> read_engine(const Yaml* given) {
  if (given == nullptr) return std::nullopt;
  const auto engine = given->choice<Engine>();
  if (engine == Engine::analytic) {
    given->fail("the figures are analytic already; name transaction, cycle, rtl or chip");
  }
  return engine;
}

}  // namespace

Sweep load_sweep(const std::filesystem::path& path) {
  if (has_extension(path, ".onnx") || has_extension(path, ".csv")) {
    throw InputError("{} is a workload: name it under `workloads` in a sweep's YAML file",
                     path.string());
  }
  const Yaml document = Yaml::load(path);
  document.allow_keys({"hardware", "workloads", "vary", "constraints", "pareto", "confirm"});
  const std::span<const Yaml> workloads = list_of(document.at("workloads"));
  std::vector<Parameter> parameters = read_parameters(document.at("vary"), std::ssize(workloads));

  Sweep sweep{.file = path,
              .hardware = read_hardware(document.find("hardware")),
              .workloads = read_workloads(workloads),
              .parameters = std::move(parameters),
              .constraints = read_constraints(document.find("constraints")),
              .objectives = read_objectives(document.find("pareto")),
              .confirm = read_engine(document.find("confirm"))};
  for (std::size_t i = 0; i < sweep.parameters.size(); ++i) {
    for (Int value = 0; value < std::ssize(sweep.parameters[i].values); ++value) {
      sweep.design_with(i, value);
    }
  }
  return sweep;
}

}  // namespace systole
