#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace systole::onnx_import {

// Bytes of a file that is mapped into memory, which take up none until they are read.
struct FileBytes {
  std::shared_ptr<const void> mapping;
  std::string_view bytes;
};

FileBytes map_file(const std::filesystem::path& path);

// The files that hold a model's external data. Each is mapped once.
class ExternalFiles {
 public:
  explicit ExternalFiles(std::filesystem::path model) : model_(std::move(model)) {}

  // Nothing if the file is absent. Throws InputError for a location that leaves the model's folder,
  // also through a link.
  const std::optional<FileBytes>& at(const std::string& location);

 private:
  std::filesystem::path model_;
  std::map<std::string, std::optional<FileBytes>> files_;
};

}  // namespace systole::onnx_import
