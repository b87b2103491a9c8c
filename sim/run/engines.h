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

// Runs programs on the chosen engines, and compares them with each other and the golden reference.
class Engines {
 public:
  // Builds the RTL, if that is chosen. `on_work` hears of progress, in the units of `work`.
  Engines(const Hardware& hardware, const SimulateOptions& options,
          std::function<void(Int)> on_work);

  // `expected` is the `analytic` engine's result.
  Trial run(const Program& program, const Layer& layer, const Operands& operands,
            const Counters& expected) const;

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
