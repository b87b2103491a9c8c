#include "sim/io/onnx/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/io/input_file.h"

namespace systole::onnx_import {

namespace fs = std::filesystem;

FileBytes map_file(const fs::path& path) {
  const std::size_t size = input_size(path);
  if (size == 0) return {};
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  void* start =
      descriptor < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const int cause = errno;
  if (descriptor >= 0) close(descriptor);
  if (start == MAP_FAILED) {
    throw InputError("{}: {}", path.string(), std::generic_category().message(cause));
  }
  FileBytes file{std::shared_ptr<void>(start, [size](void* mapping) { munmap(mapping, size); }),
                 {static_cast<const char*>(start), size}};
  if (file.bytes.starts_with("version https://git-lfs")) {
    throw InputError("{}: is a Git LFS pointer, not the file; run `git lfs pull`", path.string());
  }
  return file;
}

const std::optional<FileBytes>& ExternalFiles::at(const std::string& location) {
  if (files_.contains(location)) return files_.at(location);
  const auto escapes = [](const fs::path& relative) {
    return relative.empty() || relative.is_absolute() || *relative.begin() == "..";
  };
  std::error_code error;
  const auto real = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path, error), error);
  };
  const fs::path folder = fs::absolute(model_, error).parent_path();
  const auto is_outside = [&](const fs::path& home) {
    return escapes(real(folder / location).lexically_relative(home));
  };
  // In a download cache the model is a link too, and its data lies beside the link's target.
  if (escapes(fs::path(location).lexically_normal()) ||
      (is_outside(real(folder)) && is_outside(real(model_).parent_path()))) {
    throw InputError("its external data '{}' is not inside the model's folder", location);
  }
  const fs::path path = model_.parent_path() / location;
  if (status(path, error).type() == fs::file_type::not_found) return files_[location];
  return files_[location] = map_file(path);
}

}  // namespace systole::onnx_import
