#include "sim/io/workload/layer_entry.h"

#include "sim/io/tensor/npy.h"
#include "sim/io/tensor/npz.h"

namespace systole {
namespace {

constexpr auto kRoles = name_list("input", "weight", "bias");
constexpr std::array kTensors{&LayerEntry::input, &LayerEntry::weight, &LayerEntry::bias};

// x.npy, or bundle.npz:member. A bundle's member is by default the one named for the role.
StoredTensor open_tensor(const Yaml& value, std::string_view role) {
  constexpr std::string_view kMemberMark = ".npz:";
  std::string file = value.text();
  std::string member(role);
  if (const std::size_t mark = file.find(kMemberMark); mark != std::string::npos) {
    member = file.substr(mark + kMemberMark.size());
    file.resize(mark + kMemberMark.size() - 1);
  }
  return at_place(value.place(), [&] {
    const std::filesystem::path path = value.folder() / file;
    return has_extension(path, ".npz") ? open_member(path, member) : open_npy(path);
  });
}

void open_bundle(const std::filesystem::path& path, LayerEntry& entry,
                 std::vector<std::string>& notices) {
  const Bundle bundle = open_npz(path);
  if (bundle.empty()) throw InputError("{}: has no members", path.string());
  std::vector<std::string> unknown;
  for (const auto& [name, open] : bundle) {
    const auto role = find_word(name, kRoles);
    if (!role) {
      unknown.push_back(name);
    } else if (std::exchange(entry.*kTensors[*role], open())) {
      throw InputError("{}: has two members for the {}", path.string(), kRoles[*role]);
    }
  }
  const Yaml* bias = entry.keys.find("bias");
  const bool has_bias = bias != nullptr ? bias->boolean() : entry.keys.at("op").is("zdnn_conv2d");
  const bool complete =
      (entry.input || entry.producer != nullptr) && entry.weight && (entry.bias || !has_bias);
  for (const std::string& name : unknown) {
    // It may be a misnamed tensor, which would be generated instead.
    if (!complete) {
      throw InputError("{}: unknown member '{}'; {}", path.string(), name,
                       suggestion(name, kRoles));
    }
    notices.push_back(fmt::format("{}: the member '{}' is not used", path.string(), name));
  }
}

bool is_product(std::string_view op) { return same_word(op, "linear") || same_word(op, "matmul"); }

bool may_reshape(const LayerEntry& entry) {
  return entry.producer != nullptr &&
         (is_product(entry.producer->op) || is_product(entry.keys.at("op").text()));
}

}  // namespace

void LayerEntry::open_tensors(std::vector<std::string>& notices) {
  const Yaml* tensors = keys.find("tensors");
  if (tensors == nullptr) return;
  if (tensors->is_scalar()) {
    at_place(tensors->place(), [&] { open_bundle(tensors->path(), *this, notices); });
  } else {
    tensors->allow_keys(kRoles);
    for (std::size_t role = 0; role < kRoles.size(); ++role) {
      if (const Yaml* value = tensors->find(kRoles[role])) {
        this->*kTensors[role] = open_tensor(*value, kRoles[role]);
      }
    }
  }
  if (input && producer != nullptr) fail("has both `from` and an input tensor");
}

Shape LayerEntry::input_shape() const {
  if (input) return input->shape;
  if (producer == nullptr) return {};
  const bool own_shape = keys.find("input") != nullptr && (keys.find("in_channels") || weight);
  return own_shape && may_reshape(*this) ? Shape() : producer->output_layout.shape;
}

Int LayerEntry::outer_size(std::string_view key, Int fallback,
                           std::initializer_list<Int> item) const {
  Int items = may_reshape(*this) ? element_count(producer->output_layout.shape) : 0;
  for (const Int each : item) items = items % each == 0 ? items / each : 0;
  return size(key, items > 0 ? items : fallback);
}

Int LayerEntry::batch_of(const Convolution& conv, Int fallback) const {
  const auto& [d, h, w] = conv.axes;
  return outer_size("batch", fallback, {conv.groups, conv.channels, d.input, h.input, w.input});
}

void LayerEntry::read_per_axis(std::string_view key, std::span<ConvAxis> axes, Int ConvAxis::*field,
                               const Shape& fallback) const {
  const bool given = keys.find(key) != nullptr || fallback.size() != axes.size();
  const auto values = given ? per_axis(keys.at(key), axes.size()) : std::vector<const Yaml*>();
  const Int min = field == &ConvAxis::output_padding ? 0 : 1;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    axes[i].*field = given ? values[i]->integer(min, kMaxExtent) : fallback[i];
    if (axes[i].*field > kMaxExtent) fail(fmt::format("'{}' is past {}", key, kMaxExtent));
  }
}

void LayerEntry::attach(Layer& layer) const {
  const auto source = [&](const std::optional<StoredTensor>& tensor, std::string_view role,
                          const Shape& shape) -> TensorSource {
    if (!tensor) return {};
    if (tensor->shape != shape) {
      fail(fmt::format("{} has the shape {}, and the layer's {} is {}", tensor->place,
                       to_string(tensor->shape), role, to_string(shape)));
    }
    return tensor->read;
  };
  if (bias && !layer.conv.bias) fail("has a bias tensor, but no bias");
  layer.input = source(input, "input", layer.input_layout.shape);
  layer.weight = source(weight, "weight", layer.weight_layout.shape);
  layer.bias = source(bias, "bias", {layer.conv.bias_elements()});

  if (producer == nullptr) return;
  layer.from = producer->name;
  const Shape& given = producer->output_layout.shape;
  const Shape& needed = layer.input_layout.shape;
  if (may_reshape(*this) ? element_count(given) != element_count(needed) : given != needed) {
    fail(fmt::format("its input is {}, and the output of '{}' is {}", to_string(needed),
                     producer->name, to_string(given)));
  }
}

std::vector<const Yaml*> per_axis(const Yaml& value, std::size_t rank) {
  std::vector<const Yaml*> values(rank, &value);
  if (!value.is_list()) return values;
  if (value.items().size() != rank) {
    value.fail("has {} values, for a layer with {} spatial axes", value.items().size(), rank);
  }
  for (std::size_t i = 0; i < rank; ++i) values[i] = &value.items()[i];
  return values;
}

}  // namespace systole
