#include "sim/io/workload/entry_tensors.h"

#include "sim/io/input_file.h"
#include "sim/io/tensor/npy.h"
#include "sim/io/tensor/npz.h"

namespace systole {
namespace {

using onnx_import::Value;

void append_numbers(const Yaml& value, std::span<const Int> shape, Numbers& numbers) {
  if (shape.empty()) return numbers.push_back(value.any_number());
  if (std::ssize(value.items()) != shape[0]) value.fail("its lists differ in length");
  for (const Yaml& item : value.items()) append_numbers(item, shape.subspan(1), numbers);
}

void require_held(ElementType type, const Numbers& numbers) {
  // A slice may end at any large number.
  if (type.is_floating() || type == onnx_import::kInt64) return;
  Numbers held = numbers;
  if (!onnx_import::fit_to(type, held) || held != numbers) {
    throw InputError("has a number that its type cannot hold");
  }
}

}  // namespace

StoredTensor open_tensor(const Yaml& file, std::string_view member) {
  constexpr std::string_view kMemberMark = ".npz:";
  std::string_view name = file.text();
  if (const std::size_t mark = name.find(kMemberMark); mark != std::string::npos) {
    member = name.substr(mark + kMemberMark.size());
    name = name.substr(0, mark + kMemberMark.size() - 1);
  }
  return at_place(file.place(), [&] {
    const std::filesystem::path path = file.folder() / name;
    return has_extension(path, ".npz") ? open_member(path, std::string(member)) : open_npy(path);
  });
}

RoleTensors::RoleTensors(const Yaml* tensors, Words roles)
    : by_role(roles.size()), tensors_(tensors), roles_(roles) {
  if (tensors == nullptr) return;
  if (!tensors->is_scalar()) {
    tensors->allow_keys(roles);
    for (std::size_t role = 0; role < roles.size(); ++role) {
      const Yaml* file = tensors->find(roles[role]);
      if (file != nullptr) by_role[role] = open_tensor(*file, roles[role]);
    }
    return;
  }
  at_place(tensors->place(), [&] {
    const std::filesystem::path path = tensors->path();
    const Bundle bundle = open_npz(path);
    if (bundle.empty()) throw InputError("{}: has no members", path.string());
    for (const auto& [name, open] : bundle) {
      const auto role = find_word(name, roles);
      if (!role) {
        unused_.push_back(name);
      } else if (std::exchange(by_role[*role], open())) {
        throw InputError("{}: has two members for the {}", path.string(), roles[*role]);
      }
    }
  });
}

void RoleTensors::check_unused(bool complete, std::vector<std::string>& notices) const {
  for (const std::string& name : unused_) {
    const std::string path = tensors_->path();
    if (!complete) {
      throw InputError("{}: {}: unknown member '{}'; {}", tensors_->place(), path, name,
                       suggestion(name, roles_));
    }
    notices.push_back(fmt::format("{}: the member '{}' is not used", path, name));
  }
}

Value stored_value(const StoredTensor& tensor, ElementType type) {
  return {onnx_import::dims_of(tensor.shape), type, [tensor, type]() -> Value::Reader {
            Numbers all = tensor.numbers();
            at_place(tensor.place, [&] { require_held(type, all); });
            return [all = std::move(all)](Int first, std::span<double> some) {
              std::copy_n(all.begin() + first, some.size(), some.begin());
            };
          }};
}

Value literal_value(const Yaml& numbers, ElementType type) {
  Dims shape;
  for (const Yaml* list = &numbers; list->is_list(); list = list->items().data()) {
    shape.push_back(std::ssize(list->items()));
    if (shape.back() == 0) break;
  }
  Numbers all;
  append_numbers(numbers, shape, all);
  return at_place(fmt::format("{}: {}", numbers.place(), numbers.key()), [&] {
    require_held(type, all);
    return Value(shape, type, std::move(all));
  });
}

NamedType read_type(const Yaml& name) {
  using enum ElementType::Kind;
  constexpr auto kNames = name_list("fp32", "fp16", "bf16", "int8", "uint8", "int16", "uint16",
                                    "int32", "int64", "bool");
  constexpr std::array<NamedType, kNames.size()> kTypes{{{{floating, 4}, 1},
                                                         {{floating, 2}, 10},
                                                         {{brain_floating, 2}, 16},
                                                         {{signed_integer, 1}, 3},
                                                         {{unsigned_integer, 1}, 2},
                                                         {{signed_integer, 2}, 5},
                                                         {{unsigned_integer, 2}, 4},
                                                         {{signed_integer, 4}, 6},
                                                         {{signed_integer, 8}, 7},
                                                         {{boolean, 1}, 9}}};
  return kTypes[name.one_of(kNames)];
}

}  // namespace systole
