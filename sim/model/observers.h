#pragma once

#include <exception>
#include <functional>
#include <span>

#include "mapper/isa/move.h"

namespace systole {

// Those who watch an accelerator from outside its ports. Each may be empty.
struct Observers {
  EventListener on_event{};
  // At the end of each step. Bytes that were never written are Scratchpad::kUnwritten.
  std::function<void(Int step, std::span<const std::byte> scratchpad)> on_step{};
  // Takes what an array or an observer threw, once the program has stopped for it. Without this,
  // the exception goes on to SystemC.
  std::function<void(std::exception_ptr)> on_error{};
};

}  // namespace systole
