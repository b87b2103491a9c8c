#pragma once

#include "sim/golden/check.h"
#include "sim/model/system.h"
#include "sim/run/run.h"

namespace systole {

class ChipEngine;

// What the engines made of one program.
struct Trial {
  std::vector<EngineResult> engines;
  std::optional<Tensor> output;  // of the first that gave one, in the machine's layout
};

// What a program's outputs are held to.
struct Golden {
  // Returns what is wrong with them, or nothing. If it is empty, they are only compared with each
  // other.
  std::function<std::optional<std::string>(const Tensor&)> check{};
  // A program of the same rounds that is all of a layer, which can be run again on other data.
  std::optional<std::pair<Program, Convolution>> alone{};
};

// For a program that is all of that layer. Keeps references.
Golden golden_of(const Program& program, const Convolution& conv, const Operands& operands,
                 Tolerance tolerance = Tolerance::rounding);

// Throws InputError if engines that compute cannot take a program's tensors, or give its layer's
// arithmetic.
void require_computable(const Layer& layer, const Program& program, const Hardware& hardware);
// Likewise if the reference cannot take a model's.
void require_computable(const Workload& workload);

// Runs programs on the chosen engines, and compares them with each other and the golden reference.
class Engines {
 public:
  // Builds the RTL, if that is chosen. `on_work` hears of progress, in the units of `work`.
  Engines(const Hardware& hardware, const SimulateOptions& options,
          std::function<void(Int)> on_work);

  // `expected` is the `analytic` engine's result.
  Trial run(const Program& program, const Layer& layer, const Operands& operands,
            const Counters& expected, const Golden& golden) const;

  // Roughly proportional to the time that `run` takes.
  Int work(const Counters& expected) const;

 private:
  struct Job;
  Trial run_all(const Job& job) const;
  Simulation simulate_on(Engine engine, const Job& job, Image& image) const;
  void confirm_exactly(Trial& trial, const Job& job) const;
  void locate(EngineResult& failed, const Job& job) const;
  bool confirms() const;
  Int computing() const { return std::ssize(arrays_) + (chip_ ? 1 : 0); }  // engines

  const Hardware& hardware_;
  const SimulateOptions& options_;
  std::function<void(Int)> on_work_;
  std::map<Engine, ArrayFactory> arrays_;
  std::shared_ptr<const ChipEngine> chip_;
};

}  // namespace systole
