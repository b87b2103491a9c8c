#pragma once

#include "sim/io/onnx/value.h"
#include "sim/io/yaml.h"

namespace systole {

// The numbers that an entry gives, in files or in its own text.

// x.npy, or bundle.npz:member. Of a bare bundle.npz, `member`.
StoredTensor open_tensor(const Yaml& file, std::string_view member);

// The tensors under a `tensors` key, which is a bundle, or has a file for some roles.
struct RoleTensors {
  RoleTensors(const Yaml* tensors, Words roles);

  // A bundle's member without a role may be a misnamed tensor. It is refused unless the entry is
  // `complete`, so that nothing would be generated in its place.
  void check_unused(bool complete, std::vector<std::string>& notices) const;

  std::vector<std::optional<StoredTensor>> by_role;

 private:
  const Yaml* tensors_;
  Words roles_;
  std::vector<std::string> unused_;
};

onnx_import::Value stored_value(const StoredTensor& tensor, ElementType type);
// A number, or lists of them within each other.
onnx_import::Value literal_value(const Yaml& numbers, ElementType type);

// A type's name, such as `uint8`, with ONNX's number for it.
struct NamedType {
  ElementType type;
  Int code;
};
NamedType read_type(const Yaml& name);

}  // namespace systole
