// The only file that sees protobuf.

#include "sim/io/onnx/model.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>
#include <onnx/onnx_pb.h>

#include <climits>

#include "sim/io/input_file.h"
#include "sim/io/onnx/functions.h"
#include "sim/io/onnx/mapped_file.h"
#include "sim/io/onnx/node_order.h"
#include "sim/io/text.h"

namespace systole::onnx_import {
namespace {

constexpr int kMaxNesting = 16;  // of subgraphs

// Fields that are newer than ONNX 1.12's classes.
constexpr int kNodeOverload = 8;
constexpr int kFunctionDefaults = 11, kFunctionValueInfo = 12, kFunctionOverload = 13;

void require_intact(bool intact) {
  if (!intact) throw InputError("is damaged or cut short, or is not in ONNX's format");
}

// Parses a message but for some fields, whose bytes it returns by their numbers. Parsing a model
// in one call would copy all its weights.
using Fields = std::map<int, std::vector<std::string_view>>;
Fields parse_except(std::string_view bytes, google::protobuf::MessageLite& message,
                    std::initializer_list<int> kept_out) {
  using Wire = google::protobuf::internal::WireFormatLite;
  if (bytes.size() > INT_MAX) throw InputError("is past protobuf's limit of 2 GiB");
  google::protobuf::io::CodedInputStream stream(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                                static_cast<int>(bytes.size()));
  Fields fields;
  std::string rest;
  for (int start = 0; start < std::ssize(bytes); start = stream.CurrentPosition()) {
    const std::uint32_t tag = stream.ReadTag();
    const int number = Wire::GetTagFieldNumber(tag);
    if (Wire::GetTagWireType(tag) == Wire::WIRETYPE_LENGTH_DELIMITED &&
        std::ranges::count(kept_out, number) != 0) {
      int length = 0;
      require_intact(stream.ReadVarintSizeAsInt(&length) && stream.Skip(length));
      fields[number].push_back(bytes.substr(stream.CurrentPosition() - length, length));
    } else {
      require_intact(Wire::SkipField(&stream, tag));
      rest += bytes.substr(start, stream.CurrentPosition() - start);
    }
  }
  require_intact(message.ParseFromString(rest));
  return fields;
}

std::string_view last(const std::vector<std::string_view>& field) {
  return field.empty() ? std::string_view() : field.back();
}

// Names end up in JSON reports.
std::string checked_name(const std::string& name) {
  require_intact(is_utf8(name));
  return name;
}

std::vector<std::string> checked_names(const google::protobuf::RepeatedPtrField<std::string>& all) {
  require_intact(std::ranges::all_of(all, is_utf8));
  return {all.begin(), all.end()};
}

std::string qualified(const std::string& domain, const std::string& op) {
  return checked_name(domain.empty() || domain == "ai.onnx" ? op : domain + "." + op);
}

// A model's or a function's version of ONNX's own operators.
template <typename Proto>
Int opset_of(const Proto& proto, Int fallback) {
  for (const auto& each : proto.opset_import()) {
    if (qualified(each.domain(), "").empty()) return each.version();
  }
  return fallback;
}

Declaration declaration(const onnx::ValueInfoProto& info) {
  const auto& tensor = info.type().tensor_type();
  Declaration declared{checked_name(info.name()), element_type(tensor.elem_type()), {}};
  if (!tensor.has_shape()) return declared;
  auto& axes = declared.axes.emplace();
  for (const auto& dim : tensor.shape().dim()) {
    // Some exporters mark an open axis with -1.
    const bool fixed = dim.has_dim_value() && dim.dim_value() >= 0;
    axes.push_back(
        {fixed ? std::optional(dim.dim_value()) : std::nullopt, checked_name(dim.dim_param())});
  }
  return declared;
}

// The numbers of a tensor that lists them, as opposed to holding their bytes.
Numbers listed_numbers(const onnx::TensorProto& proto, ElementType type) {
  Numbers numbers;
  const auto append = [&](const auto& list) {
    numbers.insert(numbers.end(), list.begin(), list.end());
  };
  append(proto.float_data());
  append(proto.double_data());
  append(proto.int64_data());
  append(proto.uint64_data());
  const auto format = type.format();
  for (const std::int32_t word : proto.int32_data()) {
    numbers.push_back(format && !is_integer(*format) ? double{float_value(word, *format)} : word);
  }
  return numbers;
}

class Parser {
 public:
  Parser(const std::filesystem::path& path, FileBytes file)
      : file_(std::move(file)), external_(path) {}

  Graph model() {
    onnx::ModelProto proto;
    constexpr int kGraph = onnx::ModelProto::kGraphFieldNumber;
    constexpr int kFunctions = onnx::ModelProto::kFunctionsFieldNumber;
    Fields fields = parse_except(file_.bytes, proto, {kGraph, kFunctions});
    require_intact(fields[kGraph].size() == 1 && proto.opset_import_size() > 0);
    const Int opset = opset_of(proto, kNewestOpset);
    Definitions definitions;
    for (const auto each : fields[kFunctions]) add_function(each, opset, definitions);
    opset_ = opset;
    Graph made = graph(fields[kGraph][0], 0);
    inline_functions(made, definitions);
    sort_nodes(made);
    return made;
  }

  std::pair<std::string, Value> tensor(std::string_view bytes) {
    constexpr int kRaw = onnx::TensorProto::kRawDataFieldNumber;
    constexpr int kFloats = onnx::TensorProto::kFloatDataFieldNumber;  // packed, so the same bytes
    onnx::TensorProto proto;
    Fields fields = parse_except(bytes, proto, {kRaw, kFloats});
    const auto stored = last(fields[kRaw].empty() ? fields[kFloats] : fields[kRaw]);
    const std::string place = fmt::format("tensor '{}'", checked_name(proto.name()));
    return {proto.name(), at_place(place, [&] { return value(proto, stored, place); })};
  }

 private:
  using Entries = std::map<std::string, std::string>;

  // A length of 0, like none, leaves it to the tensor's shape.
  static FileBytes part_of(FileBytes file, Entries& entries, Int needed) {
    const auto number = [&](const char* key) {
      return entries.contains(key) ? to_integer(entries[key]).value_or(-1) : 0;
    };
    const Int offset = number("offset"), length = number("length") == 0 ? needed : number("length");
    if (offset < 0 || length < 0 || length > std::ssize(file.bytes) - offset) {
      throw InputError("lies outside its external data '{}', which may be cut short",
                       entries["location"]);
    }
    file.bytes = file.bytes.substr(offset, length);
    return file;
  }

  Value value(const onnx::TensorProto& proto, std::string_view stored, const std::string& place) {
    const Type type = element_type(proto.data_type());
    Value blank({proto.dims().begin(), proto.dims().end()}, type);
    const Int bytes = type ? blank.size() * type->bytes : 0;
    const auto absent = [&](const std::string& cause) {
      return Value::absent(blank.shape(), type, fmt::format("the {}, {}", place, cause));
    };
    FileBytes data{file_.mapping, stored};
    if (proto.data_location() == onnx::TensorProto::EXTERNAL && blank.size() > 0) {
      Entries entries;
      for (const auto& entry : proto.external_data()) entries[entry.key()] = entry.value();
      const std::optional<FileBytes>& file = external_.at(checked_name(entries["location"]));
      if (!file) return absent(fmt::format("whose file '{}' is absent", entries["location"]));
      data = part_of(*file, entries, bytes);
    }
    if (!type) return blank;

    Numbers listed = listed_numbers(proto, *type);
    if (std::ssize(listed) == blank.size()) return {blank.shape(), type, std::move(listed)};
    if (listed.empty() && data.bytes.empty()) return absent("which has no data");
    if (std::ssize(data.bytes) != bytes) throw InputError("its data does not match its shape");
    const Value::Reader reader = [data, type = *type](Int first, std::span<double> numbers) {
      decode(std::as_bytes(std::span(data.bytes)).data() + first * type.bytes, type, numbers);
    };
    return {blank.shape(), type, [reader] { return Value::Reader(reader); }};
  }

  void add_attribute(std::string_view bytes, Attributes& attributes, int depth) {
    using Proto = onnx::AttributeProto;
    Proto proto;
    Fields fields = parse_except(bytes, proto, {Proto::kTFieldNumber, Proto::kGFieldNumber});
    Attribute& attribute = attributes[proto.name()];
    attribute.reference = proto.ref_attr_name();
    attribute.ints.assign(proto.ints().begin(), proto.ints().end());
    attribute.floats.assign(proto.floats().begin(), proto.floats().end());
    // Writers that follow proto3 leave out a value of 0.
    if (proto.has_i() || proto.type() == Proto::INT) attribute.ints = {proto.i()};
    if (proto.has_f() || proto.type() == Proto::FLOAT) attribute.floats = {proto.f()};
    attribute.text = proto.s();
    attribute.texts.assign(proto.strings().begin(), proto.strings().end());
    for (const auto each : fields[Proto::kTFieldNumber]) attribute.tensor = tensor(each).second;
    for (const auto each : fields[Proto::kGFieldNumber]) {
      attribute.graph = std::make_shared<Graph>(graph(each, depth + 1));
    }
  }

  Node node(std::string_view bytes, int depth) {
    constexpr int kAttribute = onnx::NodeProto::kAttributeFieldNumber;
    onnx::NodeProto proto;
    Fields fields = parse_except(bytes, proto, {kAttribute, kNodeOverload});
    require_intact(proto.output_size() > 0);
    Node made{checked_name(proto.name().empty() ? proto.output(0) : proto.name()),
              qualified(proto.domain(), proto.op_type()), checked_names(proto.input()),
              checked_names(proto.output())};
    made.overload = last(fields[kNodeOverload]);
    made.opset = opset_;
    for (const auto each : fields[kAttribute]) add_attribute(each, made.attributes, depth);
    return made;
  }

  void add_function(std::string_view bytes, Int model_opset, Definitions& definitions) {
    constexpr int kNode = onnx::FunctionProto::kNodeFieldNumber;
    onnx::FunctionProto proto;
    Fields fields = parse_except(bytes, proto,
                                 {kNode, kFunctionDefaults, kFunctionValueInfo, kFunctionOverload});
    opset_ = opset_of(proto, model_opset);
    Definition made;
    auto& [body, defaults] = made;
    for (const auto& name : checked_names(proto.input())) body.inputs.push_back({name, {}, {}});
    for (const auto& name : checked_names(proto.output())) body.outputs.push_back({name, {}, {}});
    for (const auto each : fields[kNode]) body.nodes.push_back(node(each, 0));
    for (const auto each : fields[kFunctionDefaults]) add_attribute(each, defaults, 0);
    for (const auto each : fields[kFunctionValueInfo]) {
      onnx::ValueInfoProto info;
      parse_except(each, info, {});
      body.intermediates.push_back(declaration(info));
    }
    const std::string overload(last(fields[kFunctionOverload]));
    definitions[{qualified(proto.domain(), proto.name()), overload}] = std::move(made);
  }

  Graph graph(std::string_view bytes, int depth) {
    constexpr int kNode = onnx::GraphProto::kNodeFieldNumber;
    constexpr int kInitializer = onnx::GraphProto::kInitializerFieldNumber;
    if (depth > kMaxNesting) throw InputError("nests subgraphs past {} levels", kMaxNesting);
    onnx::GraphProto proto;
    Fields fields = parse_except(bytes, proto, {kNode, kInitializer});
    if (proto.sparse_initializer_size() > 0) throw InputError("sparse tensors are not modelled");
    Graph made;
    for (const auto each : fields[kNode]) made.nodes.push_back(node(each, depth));
    for (const auto each : fields[kInitializer]) made.initializers.insert(tensor(each));
    for (const auto& info : proto.input()) made.inputs.push_back(declaration(info));
    for (const auto& info : proto.output()) made.outputs.push_back(declaration(info));
    for (const auto& info : proto.value_info()) made.intermediates.push_back(declaration(info));
    return made;
  }

  FileBytes file_;
  ExternalFiles external_;
  Int opset_ = kNewestOpset;  // of the nodes being read
};

}  // namespace

Graph read_model(const std::filesystem::path& path) {
  Parser parser(path, map_file(path));
  return at_place(path.string(), [&] { return parser.model(); });
}

Value read_tensor_proto(const std::filesystem::path& path) {
  const FileBytes file = map_file(path);
  return at_place(path.string(), [&] { return Parser(path, file).tensor(file.bytes).second; });
}

Type element_type(Int onnx_type) {
  using enum ElementType::Kind;
  using Proto = onnx::TensorProto;
  static const std::map<Int, ElementType> kTypes{{Proto::FLOAT16, {floating, 2}},
                                                 {Proto::FLOAT, kFloat},
                                                 {Proto::DOUBLE, kDouble},
                                                 {Proto::BFLOAT16, {brain_floating, 2}},
                                                 {Proto::INT8, {signed_integer, 1}},
                                                 {Proto::INT16, {signed_integer, 2}},
                                                 {Proto::INT32, {signed_integer, 4}},
                                                 {Proto::INT64, kInt64},
                                                 {Proto::UINT8, kUint8},
                                                 {Proto::UINT16, {unsigned_integer, 2}},
                                                 {Proto::UINT32, {unsigned_integer, 4}},
                                                 {Proto::UINT64, {unsigned_integer, 8}},
                                                 {Proto::BOOL, kBoolean}};
  return kTypes.contains(onnx_type) ? std::optional(kTypes.at(onnx_type)) : std::nullopt;
}

}  // namespace systole::onnx_import
