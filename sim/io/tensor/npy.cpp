#include "sim/io/tensor/npy.h"

#include <fmt/format.h>

#include <fstream>
#include <numeric>
#include <regex>

#include "sim/io/input_file.h"
#include "sim/io/tensor_file.h"
#include "sim/io/yaml.h"
#include "sim/os/output_file.h"

namespace systole {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr Int kMaxHeaderBytes = 1 << 16;
constexpr Int kChunkElements = 1 << 14;

struct Header {
  Int bytes = 0;
  Shape shape;
  ElementType type;
  bool big_endian = false;
  bool fortran_order = false;
};

std::string read_string(const ByteReader& read, Int size) {
  std::string text(size, '\0');
  read(std::as_writable_bytes(std::span(text)));
  return text;
}

// A Python dictionary is YAML once its tuples are lists, and without the letters of Python 2's 3L
// and u'text'.
std::string as_yaml(const std::string& python) {
  static const std::regex kLetters(R"((\d)[Ll]\b|\b[ub](?=['"]))");
  std::string text = std::regex_replace(python, kLetters, "$1");
  std::ranges::replace(text, '(', '[');
  std::ranges::replace(text, ')', ']');
  return text;
}

// Such as <f4: byte order, which may be left out, kind and size.
ElementType parse_type(const Yaml& descr) {
  using enum ElementType::Kind;
  constexpr auto kKnown =
      name_list("b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "f16");
  const std::string code = descr.is_scalar() ? descr.text() : "a record";
  const std::string type = code.substr(code.find_first_of("<>|=") == 0 ? 1 : 0);
  if (std::ranges::count(kKnown, type) == 0) {
    throw InputError("its element type is {}, and only real numbers and booleans can be read",
                     code);
  }
  constexpr std::array kKinds{boolean, signed_integer, unsigned_integer, floating};
  return {kKinds[std::string_view("biuf").find(type[0])], std::stoi(type.substr(1))};
}

Header read_header(const ByteReader& read) {
  const std::string start = read_string(read, kMagic.size() + 2);
  if (!start.starts_with(kMagic)) throw InputError("is not a NumPy .npy file");
  const int version = static_cast<unsigned char>(start[kMagic.size()]);
  if (version < 1 || version > 3) throw InputError("has the unknown .npy version {}", version);
  std::uint32_t length = 0;
  const auto length_bytes =
      std::as_writable_bytes(std::span(&length, 1)).first(version == 1 ? 2 : 4);
  read(length_bytes);
  if (length > kMaxHeaderBytes) throw InputError("its header is past {} bytes", kMaxHeaderBytes);

  const Yaml fields = Yaml::parse(as_yaml(read_string(read, length)), "header");
  std::vector<Int> extents;
  for (const Yaml& extent : fields.at("shape").items()) extents.push_back(extent.integer(1));
  const ElementType type = parse_type(fields.at("descr"));
  return {std::ssize(start) + std::ssize(length_bytes) + length, checked_shape(extents), type,
          fields.at("descr").text()[0] == '>', fields.at("fortran_order").boolean()};
}

// Calls take(first, values) for each chunk.
template <typename Take>
void read_converted(const ByteReader& read, const Header& header, Take take) {
  const Int size = element_count(header.shape);
  const Int width = header.type.bytes;
  std::vector<double> values;
  std::vector<std::byte> raw;
  for (Int first = 0; first < size; first += kChunkElements) {
    values.resize(std::min(kChunkElements, size - first));
    raw.resize(values.size() * width);
    read(raw);
    if (header.big_endian) {
      for (auto each = raw.begin(); each != raw.end(); each += width)
        std::reverse(each, each + width);
    }
    decode(raw.data(), header.type, values);
    take(first, values);
  }
}

Tensor read_values(const ByteReader& read, const Header& header, Format format) {
  read_string(read, header.bytes);
  const Shape& shape = header.shape;
  Tensor tensor(format, header.fortran_order ? Shape(shape.rbegin(), shape.rend()) : shape);
  if (header.type.format() == format && !header.big_endian) {
    read(tensor.bytes());
  } else {
    read_converted(read, header, std::bind_front(&Tensor::write, &tensor));
  }
  if (!header.fortran_order) return tensor;
  Shape reversed(shape.size());
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  return tensor.permuted(reversed);
}

std::vector<double> read_numbers(const ByteReader& read, const Header& header) {
  read_string(read, header.bytes);
  std::vector<double> all;
  read_converted(read, header, [&](Int /*first*/, const std::vector<double>& values) {
    all.insert(all.end(), values.begin(), values.end());
  });
  if (!header.fortran_order) return all;
  const std::vector<Int> extents(header.shape.begin(), header.shape.end());
  std::vector<Int> strides(extents.size());
  std::exclusive_scan(extents.begin(), extents.end(), strides.begin(), Int{1}, std::multiplies());
  return strided(all, extents, strides);
}

}  // namespace

StoredTensor open_npy(const std::string& place, Int size, const std::function<ByteReader()>& open) {
  const Header header = at_place(place, [&] { return read_header(open()); });
  if (const Int needed = element_count(header.shape) * header.type.bytes;
      size - header.bytes != needed) {
    throw InputError("{}: is damaged: it has {} bytes of data, and its shape {} takes {}", place,
                     size - header.bytes, to_string(header.shape), needed);
  }
  return {place, header.shape, header.type,
          [=](Format format) {
            return at_place(place, [&] { return read_values(open(), header, format); });
          },
          [=] { return at_place(place, [&] { return read_numbers(open(), header); }); }};
}

StoredTensor open_npy(const std::filesystem::path& path) {
  return open_npy(path.string(), input_size(path), [path]() -> ByteReader {
    auto stream = std::make_shared<std::ifstream>(path, std::ios::binary);
    if (!*stream) throw InputError("{}", std::generic_category().message(errno));
    return [stream](std::span<std::byte> bytes) {
      if (!stream->read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
        throw InputError("is cut short");
      }
    };
  });
}

SavedTensor::SavedTensor(const Tensor& tensor)
    : shape(tensor.shape().begin(), tensor.shape().end()) {
  const Format format = tensor.format();
  if (format == Format::bf16 || format == Format::dlf16) {
    *this = tensor.converted(Format::fp32);
    return;
  }
  type = {is_integer(format) ? ElementType::Kind::signed_integer : ElementType::Kind::floating,
          bytes_of(format)};
  bytes.assign(tensor.bytes().begin(), tensor.bytes().end());
}

SavedTensor::SavedTensor(Dims extents, ElementType element, std::span<const double> numbers)
    : shape(std::move(extents)),
      type(element.kind == ElementType::Kind::brain_floating ? ElementType{} : element),
      bytes(numbers.size() * type.bytes) {
  encode(numbers, type, bytes.data());
}

void emit_npy(const SavedTensor& tensor, const std::function<void(std::string_view)>& write) {
  const auto& [shape, type, bytes] = tensor;
  std::string fields =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  type.bytes == 1 ? '|' : '<', "biuf"[static_cast<int>(type.kind)], type.bytes,
                  fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  // The data starts at a multiple of 64 bytes, after a line end.
  const Int prefix = kMagic.size() + 4;
  const Int length = round_up(prefix + std::ssize(fields) + 1, 64) - prefix;
  write(fmt::format("{}\1{}{:c}{:c}{:{}}\n", kMagic, '\0', static_cast<char>(length),
                    static_cast<char>(length >> 8), fields, length - 1));
  write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

Tensor read_npy(const std::filesystem::path& path, Format format) {
  return open_npy(path).read(format);
}

void write_npy(const std::filesystem::path& path, const SavedTensor& tensor) {
  OutputFile file(path);
  emit_npy(tensor, [&](std::string_view bytes) { file.write(bytes); });
  file.commit();
}

}  // namespace systole
