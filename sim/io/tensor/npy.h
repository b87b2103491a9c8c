#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "sim/io/tensor/stored_tensor.h"
#include "sim/io/tensor_file.h"

namespace systole {

// Fills its argument with the next bytes of a file or of an archive's member, or throws.
using ByteReader = std::function<void(std::span<std::byte>)>;

// NumPy's format, from `size` bytes that each call of `open` starts to read again.
StoredTensor open_npy(const std::string& place, Int size, const std::function<ByteReader()>& open);
StoredTensor open_npy(const std::filesystem::path& path);

void emit_npy(const SavedTensor& tensor, const std::function<void(std::string_view)>& write);

}  // namespace systole
