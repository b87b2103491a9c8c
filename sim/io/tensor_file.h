#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "mapper/workload/element_type.h"
#include "mapper/workload/tensor.h"

namespace systole {

// Reads a `.npy` file of any numeric type, converting as Tensor::write does.
Tensor read_npy(const std::filesystem::path& path, Format format);

// A tensor as a file holds it. NumPy has neither bf16 nor dlf16, so those become float32.
struct SavedTensor {
  SavedTensor(const Tensor& tensor);
  SavedTensor(Dims extents, ElementType element, std::span<const double> numbers);

  Dims shape;
  ElementType type;
  std::vector<std::byte> bytes;
};

void write_npy(const std::filesystem::path& path, const SavedTensor& tensor);

// Writes a `.npz` bundle one tensor at a time. It appears on `commit`, or not at all.
class NpzWriter {
 public:
  explicit NpzWriter(const std::filesystem::path& path);
  ~NpzWriter();

  void add(const std::string& name, const SavedTensor& tensor);
  void commit();

 private:
  struct Archive;
  std::unique_ptr<Archive> archive_;
};

}  // namespace systole
