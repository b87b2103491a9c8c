#include "sim/io/workload/op_table.h"

#include <cctype>

#include "sim/io/workload/ops.h"

namespace systole {
namespace {

// Other names for ONNX's operators, most of them PyTorch's.
constexpr std::pair<std::string_view, std::string_view> kOtherNames[] = {
    {"avg_pool", "AveragePool"},
    {"global_avg_pool", "GlobalAveragePool"},
    {"batch_norm", "BatchNormalization"},
    {"instance_norm", "InstanceNormalization"},
    {"group_norm", "GroupNormalization"},
    {"layer_norm", "LayerNormalization"},
    {"rms_norm", "RMSNormalization"},
    {"relu6", "Clip"},
    {"silu", "Swish"}};

bool is_upper(unsigned char letter) { return std::isupper(letter) != 0; }
bool is_lower(unsigned char letter) { return std::islower(letter) != 0; }
char lower(unsigned char letter) { return static_cast<char>(std::tolower(letter)); }

std::string letters_of(std::string_view spelling) {
  std::string letters;
  for (const char each : spelling) {
    if (each != '_' && each != '-') letters += lower(each);
  }
  return letters;
}

using OpTable = std::map<std::string, Op>;  // by the letters of their names

// A name goes to the first op that asks for it.
OpTable make_table() {
  OpTable table;
  const auto add = [&](const std::string& name, Reader read, std::string_view onnx = {}) {
    table.emplace(letters_of(name), Op{name, read, onnx});
  };
  add("conv", add_layer<read_conv>);
  add("conv_transpose", add_layer<read_conv_transpose>);
  add("linear", add_layer<read_linear>);
  add("matmul", add_layer<read_matmul>);
  add("ggml_conv_transpose_2d", add_layer<read_ggml_conv_transpose_2d>);
  add("ggml_mul_mat", add_layer<read_ggml_mul_mat>);
  add("zdnn_conv2d", add_layer<read_zdnn_conv2d>);
  add("input", add_input);
  add("constant", add_constant);
  add("as_strided", add_as_strided);
  add("unmodelled", add_unmodelled);
  for (const auto& each : expand::signatures()) {
    add(snake_case(each.first), add_onnx_operator, each.first);
  }
  for (const auto& [name, onnx] : kOtherNames) add(std::string(name), add_onnx_operator, onnx);
  return table;
}

const OpTable& op_table() {
  static const OpTable table = make_table();
  return table;
}

}  // namespace

const Op* find_op(std::string_view spelling) {
  const auto found = op_table().find(letters_of(spelling));
  return found != op_table().end() ? &found->second : nullptr;
}

const Op& read_op(const Yaml& spelling) {
  if (const Op* op = find_op(spelling.text())) return *op;
  std::vector<std::string_view> known;
  for (const auto& each : op_table()) known.push_back(each.second.name);
  const auto nearest = near_word(spelling.text(), known);
  spelling.fail("unknown value '{}'; {}", spelling.text(),
                nearest ? fmt::format("did you mean '{}'?", *nearest)
                        : "work that the machine cannot run is `op: unmodelled`");
}

std::string snake_case(std::string_view name) {
  std::string result;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool ends_acronym = i >= 2 && is_upper(name[i - 2]) && is_upper(name[i - 1]) &&
                              i + 1 < name.size() && is_lower(name[i + 1]);
    if (i > 0 && is_upper(name[i]) && (is_lower(name[i - 1]) || ends_acronym)) result += '_';
    result += lower(name[i]);
  }
  return result;
}

}  // namespace systole
