#include "sim/sweep/fingerprint.h"

#include <fmt/ranges.h>
#include <xxhash.h>

#include <fstream>

#include "sim/io/hardware/technology_file.h"
#include "sim/io/text.h"
#include "sim/report/escape.h"

namespace systole {

std::string_view model_version();

namespace {

constexpr std::string_view kHeading = "systole sweep fingerprint 1";

// `confirm` is left out: it changes no row, so it may be added to a finished sweep.
std::string sweep_contents(const Sweep& sweep) {
  std::string text = fmt::format("{} workloads\n", sweep.workloads.size());
  for (const Parameter& each : sweep.parameters) {
    text += fmt::format("{} {}\n", each.key, each.labels);
  }
  for (const auto& [metric, min, max] : sweep.constraints) {
    text += fmt::format("{} {} {}\n", name_of(metric), min.value_or(-1), max.value_or(-1));
  }
  for (const Metric objective : sweep.objectives) text += name_of(objective);
  return text;
}

// Only the numbers that decide a plan count.
std::string node_contents(const Node& node) {
  const auto text_of = [](const View& view) {
    return fmt::format("{}", std::tie(view.extents, view.strides, view.offset));
  };
  const WholeRange whole = node.whole.value_or(WholeRange{1, 0});
  std::string text = fmt::format("{}", std::tuple(node.kind.index(), node.arguments, node.size,
                                                  whole.least, whole.most, node.wide));
  if (const auto* each = node.as<node::Pointwise>())
    text += fmt::to_string(static_cast<int>(each->function));
  if (const auto* each = node.as<node::Reduce>())
    text += fmt::to_string(static_cast<int>(each->function));
  if (const auto* each = node.as<node::Constant>(); each && each->only)
    text += fmt::to_string(*each->only);
  if (const auto* each = node.as<node::Rearrange>()) text += text_of(each->view);
  if (const auto* each = node.as<node::Assemble>()) {
    for (const View& place : each->places) text += text_of(place);
  }
  return text + '\n';
}

std::string workload_contents(const Workload& workload) {
  const auto number = [](std::optional<Format> each) {
    return each ? static_cast<int>(*each) : -1;
  };
  std::string text;
  for (const Layer& layer : workload.layers) {
    // These stop compiling when the types gain a field.
    const auto& [transposed, batch, groups, channels, filters, axes, bias, matmul] = layer.conv;
    for (const auto& [input, kernel, stride, dilation, before, after, output_padding] : axes) {
      text += fmt::format("{}",
                          std::tie(input, kernel, stride, dilation, before, after, output_padding));
    }
    text += fmt::format(
        "{}{}\n", std::tie(transposed, batch, groups, channels, filters, bias, matmul),
        std::tuple(layer.name, layer.op, layer.relu, layer.clip, layer.shift.value_or(-1),
                   number(layer.array_format), number(layer.output_format)));
  }
  for (const Node& node : workload.graph.nodes) text += node_contents(node);
  return text;
}

// The base, and the hardware for each value of a key whose meaning is not all in its label.
std::vector<Hardware> hardware_for_each(const Sweep& sweep, std::string_view key) {
  std::vector all{sweep.hardware.resolve()};
  for (std::size_t i = 0; i < sweep.parameters.size(); ++i) {
    if (sweep.parameters[i].key != key) continue;
    for (Int value = 0; value < std::ssize(sweep.parameters[i].values); ++value) {
      all.push_back(sweep.design_with(i, value).hardware);
    }
  }
  return all;
}

std::string technology_contents(const Sweep& sweep) {
  std::string text;
  for (const Hardware& each : hardware_for_each(sweep, "technology")) {
    text += technology_yaml(each.technology);
  }
  return text;
}

// Only another clock tells 100 ns from 100 cycles, and a device may be a file.
std::string hardware_contents(const Sweep& sweep) {
  std::string text;
  for (const std::string_view key : {"clock", "dram", "dram.base"}) {
    for (const Hardware& each : hardware_for_each(sweep, key)) text += hardware_yaml(each);
  }
  return text;
}

}  // namespace

Fingerprint::Fingerprint(const Sweep& sweep) : text_(fmt::format("{}\n", kHeading)) {
  add("the version of Systole's model", model_version());
  add("the sweep", sweep_contents(sweep));
  for (const Workload& workload : sweep.workloads) {
    add(fmt::format("the workload '{}'", printable(workload.name)), workload_contents(workload));
  }
  add("the technology", technology_contents(sweep));
  add("the hardware", hardware_contents(sweep));
}

bool Fingerprint::is_in(const std::filesystem::path& file) {
  std::string heading;
  if (std::error_code absent; is_regular_file(file, absent))
    std::getline(std::ifstream(file), heading);
  return heading == kHeading;
}

void Fingerprint::add(std::string_view name, std::string_view contents) {
  text_ += fmt::format("{:016x} {}\n", XXH3_64bits(contents.data(), contents.size()), name);
}

void Fingerprint::require(std::string_view stored, const std::filesystem::path& source) const {
  const std::vector<std::string_view> ours = lines_of(text_), theirs = lines_of(stored);
  const auto line = std::ranges::mismatch(ours, theirs).in1;
  if (line == ours.end()) return;
  throw InputError(
      "{} is from other inputs: {} has changed. Its results are left as they are, and can still be "
      "read; give another --out",
      source.string(), line == ours.begin() ? "its format" : line->substr(line->find(' ') + 1));
}

}  // namespace systole
