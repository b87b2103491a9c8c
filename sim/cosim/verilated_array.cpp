#include "sim/cosim/verilated_array.h"

#include "sim/cosim/bench.h"
#include "sim/cosim/harness/harness.h"

namespace systole {
namespace {

class VerilatedArray final : public Array {
 public:
  VerilatedArray(const ArrayConfig& config, std::shared_ptr<Bench<Harness>> bench)
      : bench_(std::move(bench)), first_cycle_(bench_->cycles), outputs_(config) {
    guarded({}, [&] { bench_->harness->reset(); });
  }
  ~VerilatedArray() override { bench_->flush_waves(); }

  const ArrayOutputs& tick(const ArrayInputs& inputs, Moment moment) override {
    const Harness::Pins pins{inputs.rows.elements.data(),
                             inputs.rows.valid.data(),
                             inputs.rows.zero,
                             inputs.cols.elements.data(),
                             inputs.cols.valid.data(),
                             inputs.cols.zero,
                             inputs.beat,
                             inputs.swap,
                             outputs_.sums.data(),
                             outputs_.valid.data()};
    bench_->cycles = first_cycle_ + moment.cycle + 1;
    guarded(moment, [&] { bench_->harness->tick(pins, first_cycle_ + moment.cycle); });
    return outputs_;
  }

  void pause() override {
    bench_->flush_waves();
    bench_->check_waves();
  }

 private:
  template <typename Action>
  static void guarded(Moment moment, Action action) try {
    action();
  } catch (const std::runtime_error& stop) {
    throw CheckError("the RTL stopped at cycle {}, in round {}: {}", moment.cycle, moment.round,
                     stop.what());
  }

  std::shared_ptr<Bench<Harness>> bench_;
  Int first_cycle_;
  ArrayOutputs outputs_;
};

}  // namespace

ArrayMaker verilated_arrays(const ArrayConfig& config, const RtlOptions& options) {
  const BenchSource<Harness> bench = benches<Harness>(array_design(config), options);
  return [=](const ArrayConfig& wanted) {
    if (rtl_parameters(wanted) != rtl_parameters(config)) {
      throw std::logic_error("the RTL was built for another array");
    }
    return std::make_unique<VerilatedArray>(config, bench(true));
  };
}

}  // namespace systole
