#pragma once

#include <functional>
#include <string>
#include <utility>

namespace systole {

// How a sweep speaks to its user. Neither is called from another thread.
struct Monitor {
  std::function<void(const std::string&)> notice = [](const std::string&) {};
  // Called several times a second, with the share of a stage that is done. May throw to stop.
  std::function<void(const std::string& stage, double)> progress = [](const std::string&, double) {
  };

  // For a Lock on this file to call while it waits.
  std::function<void()> waiting_for(const std::string& file) const {
    return [this, file, told = false]() mutable {
      if (!std::exchange(told, true)) notice("waiting for another command that is using " + file);
      progress("Waiting", 0);
    };
  }
};

}  // namespace systole
