#pragma once

#include <fstream>

#include "mapper/workload/error.h"
#include "sim/cosim/verilate.h"

namespace systole {

// A Verilated model and the file for its waves, if it has one.
template <typename Model>
struct Bench {
  using Maker = Model* (*)(std::ostream* waves);

  Bench(Maker make_harness, const std::optional<std::filesystem::path>& waves_path)
      : path(waves_path.value_or("")) {
    if (waves_path) {
      std::error_code ignored;  // a failure shows below
      std::filesystem::create_directories(path.parent_path(), ignored);
      waves.open(path, std::ios::binary);
      check_waves();
    }
    harness.reset(make_harness(waves_path ? &waves : nullptr));
  }

  void flush_waves() {
    if (!waves.is_open()) return;
    harness->flush_waves();
    waves.flush();
  }
  void check_waves() const {
    if (!waves) throw InputError("{}: cannot be written", path.string());
  }

  std::filesystem::path path;
  std::ofstream waves;
  std::unique_ptr<Model> harness;
  Int cycles = 0;  // in the waves so far
};

template <typename Model>
using BenchSource = std::function<std::shared_ptr<Bench<Model>>(bool with_waves)>;

// Builds or loads a design. Simulations that share a file of waves share a model too, and each of
// the others gets a new one.
template <typename Model>
BenchSource<Model> benches(const RtlDesign& design, const RtlOptions& options) {
  using Made = Bench<Model>;
  const auto maker = reinterpret_cast<typename Made::Maker>(load_verilated(design, options));
  const auto shared = options.waves ? std::make_shared<Made>(maker, options.waves) : nullptr;
  return [=](bool with_waves) {
    return shared && with_waves ? shared : std::make_shared<Made>(maker, std::nullopt);
  };
}

}  // namespace systole
