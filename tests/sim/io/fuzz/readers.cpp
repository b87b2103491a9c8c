// libFuzzer targets for the readers; SYSTOLE_FUZZ_TARGET names one. An input must be read, or be
// refused with an InputError. `run` starts them in a scratch copy of the samples.

#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "mapper/cost/program_cost.h"
#include "mapper/isa/validator.h"
#include "sim/io/hardware/technology_file.h"
#include "sim/io/hardware_file.h"
#include "sim/io/mapping_file.h"
#include "sim/io/program_file.h"
#include "sim/io/tensor/npy.h"
#include "sim/io/tensor/npz.h"
#include "sim/io/workload/workload_yaml.h"
#include "sim/io/workload_file.h"

namespace systole::fuzz {

constexpr Int kMostElementsRead = 1 << 12;

void require(bool holds) {
  if (!holds) std::abort();
}

std::string saved(const std::string& name, std::string_view bytes) {
  std::ofstream(name, std::ios::binary) << bytes;
  return name;
}

template <typename Action>
void attempt(Action action) {
  try {
    action();
  } catch (const InputError&) {
  }
}

void check(const TensorSource& source, Int elements) {
  if (!source || elements > kMostElementsRead) return;
  for (const Format format : {Format::fp16, Format::int8}) {
    const std::optional<Tensor> tensor = source(format);
    require(!tensor || (tensor->size() == elements && tensor->format() == format));
  }
}

void check(const View& view, Int size) {
  Int least = view.offset, most = view.offset;
  for (std::size_t axis = 0; axis < view.extents.size(); ++axis) {
    (view.strides[axis] < 0 ? least : most) += (view.extents[axis] - 1) * view.strides[axis];
  }
  require(least >= 0 && most < size);
}

void check(const Graph& graph) {
  for (NodeId id = 0; const Node& each : graph.nodes) {
    require(each.size > 0 && each.owner < std::ssize(graph.operators));
    for (const NodeId argument : each.arguments) {
      require(argument < id);
      const Int size = graph[argument].size;
      if (each.as<node::Pointwise>()) require(size == 1 || size == each.size);
      if (each.as<node::Reduce>()) require(size % each.size == 0);
      if (const auto* moved = each.as<node::Rearrange>()) check(moved->view, size);
    }
    if (const auto* joined = each.as<node::Assemble>()) {
      for (const View& place : joined->places) check(place, each.size);
    }
    const auto* constant = each.as<node::Constant>();
    if (constant && constant->numbers && each.size <= kMostElementsRead) {
      require(std::ssize(constant->numbers()) == each.size);
    }
    ++id;
  }
}

void check(const Workload& workload) {
  check(workload.graph);
  for (const Layer& layer : workload.layers) {
    const Convolution& conv = layer.conv;
    const auto holds = [](const Layout& layout, Int elements) {
      return element_count(layout.shape) == elements && element_count(layout.split) == elements;
    };
    require(holds(layer.input_layout, conv.input_elements()) &&
            holds(layer.weight_layout, conv.weight_elements()) &&
            holds(layer.output_layout, conv.output_elements()));
    check(layer.input, conv.input_elements());
    check(layer.weight, conv.weight_elements());
    check(layer.bias, conv.bias_elements());
  }
}

void check(const Hardware& hardware) {
  const std::string text = hardware_yaml(hardware);
  std::string again;
  attempt([&] { again = hardware_yaml(parse_hardware(Yaml::parse(text, "written"))); });
  require(again == text);
}

void check(const StoredTensor& stored) { check(stored.read, element_count(stored.shape)); }

// Paths stay in the scratch folder: a slash may only follow a letter or a digit.
bool may_leave_folder(std::string_view text) {
  const auto is_stray = [](unsigned char before, char c) {
    return c == '/' && !std::isalnum(before);
  };
  return text.starts_with('/') || std::ranges::adjacent_find(text, is_stray) != text.end();
}

void yaml(std::string_view text) {
  if (may_leave_folder(text)) return;
  const Yaml document = Yaml::parse(text, "input");
  if (document.find("version") != nullptr) {
    read_mappings(saved("input.yaml", text));
  } else if (document.find("layers") != nullptr) {
    check(parse_workload(document, "input"));
  } else if (document.find("sram") != nullptr) {
    parse_technology(document);
  } else {
    check(parse_hardware(document));
  }
}

void scalesim(std::string_view text) {
  attempt([&] { check(load_workload(saved("input.csv", text))); });
  check(load_hardware(saved("input.cfg", text)));
}

void numpy(std::string_view bytes) {
  const std::string path = saved("input.bin", bytes);
  attempt([&] { check(open_npy(path)); });
  for (const auto& member : open_npz(path)) attempt([&] { check(member.second()); });
}

void onnx(std::string_view bytes) { check(load_workload(saved("input.onnx", bytes))); }

void program(std::string_view text) {
  if (may_leave_folder(text)) return;
  const ProgramFile file = read_programs(saved("input.txt", text));
  for (const auto& [layer, saved_program, line_of] : file.layers) {
    const Int outputs = saved_program.elements(Region::output);
    if (outputs > kMostElementsRead) continue;
    validate(saved_program, file.hardware);
    const Counters counters = program_cost(saved_program, file.hardware);
    require(counters.memory_stall_cycles() >= 0 &&
            (!saved_program.stands_alone || counters.outputs >= outputs));
  }
}

}  // namespace systole::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace systole::fuzz;
  attempt([&] { SYSTOLE_FUZZ_TARGET({reinterpret_cast<const char*>(data), size}); });
  return 0;
}
