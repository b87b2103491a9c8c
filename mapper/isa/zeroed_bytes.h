#pragma once

#include <cstddef>
#include <cstdlib>
#include <new>
#include <vector>

namespace systole {

// Takes its zeros from calloc and does not write them again, so pages that stay zero cost the host
// nothing. A vector that has shrunk must not grow with `resize`.
template <typename T>
struct ZeroedAllocator {
  using value_type = T;

  static T* allocate(std::size_t count) {
    if (void* first = std::calloc(count, sizeof(T))) return static_cast<T*>(first);
    throw std::bad_alloc();
  }
  static void deallocate(T* first, std::size_t /*count*/) { std::free(first); }
  static void construct(T* /*already_zero*/) {}

  bool operator==(const ZeroedAllocator&) const = default;
};

using ZeroedBytes = std::vector<std::byte, ZeroedAllocator<std::byte>>;

}  // namespace systole
