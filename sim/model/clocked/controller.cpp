#include "sim/model/clocked/controller.h"

#include <utility>

#include "mapper/workload/error.h"
#include "sim/model/accumulator.h"
#include "sim/model/core.h"
#include "sim/model/feeder.h"

namespace systole {
namespace {

// Work comes in phases. In one, a pass streams its beats, or a pass loads its stationary operands,
// or both: the load then takes the phase's last cycles. The last cycle of a phase may swap.
class Controller final : public Core {
 public:
  Controller(const sc_core::sc_module_name& name, Machine& machine, ArrayMaker make_array)
      : Core(name, machine), make_array_(std::move(make_array)) {}

 private:
  using ArrayPointer = std::unique_ptr<Array>;

  void begin(std::span<const Compute> computes) override {
    if (std::exchange(in_step_, true)) clear();
    passes_ = PassReader(config_, computes);
  }

  void clear() {
    array_.reset();
    array_.ArrayPointer::operator=(make_array_(config_));
    accumulator_.clear();
    loading_.reset();
    cycles_left_ = silent_cycles_ = 0;
  }

  // One tick.
  Int advance() override {
    if (cycles_left_ == 0) begin_phase();
    if (cycles_left_ == 0 && accumulator_.passes_expected() == 0) {
      array_->pause();
      in_step_ = false;
      return 0;
    }
    Int waits = drive_inputs();
    ++(inputs_.beat ? machine_.counters.compute_cycles : machine_.counters.fill_drain_cycles);
    const Moment moment{machine_.now(), machine_.round};
    waits += take_outputs(array_->tick(inputs_, moment), moment);
    machine_.counters.conflict_cycles += waits;
    return 1 + waits;
  }

  void begin_phase() {
    streaming_ = std::exchange(loading_, std::nullopt);
    if (config_.overlap || (!streaming_ && accumulator_.passes_expected() == 0)) {
      std::optional<ArrayPass>& next = sums_stay_ ? streaming_ : loading_;
      next = passes_.next();
      if (next) col_feeder_.begin(*next);
    }
    if (streaming_) {
      row_feeder_.begin(*streaming_);
      accumulator_.expect(*streaming_);
      cycles_left_ = streaming_->beats;
    } else if (loading_) {
      cycles_left_ = config_.rows;
    }
  }

  // These two return the cycles that their ports add to the tick.
  Int drive_inputs() {
    const Int beat = streaming_ ? streaming_->beats - cycles_left_ : 0;
    const bool feeds_columns = sums_stay_ ? streaming_.has_value() : loading_.has_value();
    // A stationary operand enters as many cycles before the swap as its row is deep.
    const Int col_line = sums_stay_ ? beat : cycles_left_ - 1;
    const Int waits =
        row_feeder_.feed(streaming_ ? beat : Feeder::kNoLine, machine_.sharing) +
        col_feeder_.feed(feeds_columns ? col_line : Feeder::kNoLine, machine_.sharing);
    inputs_.beat = streaming_.has_value();
    inputs_.swap = feeds_columns && cycles_left_ == 1;
    if (cycles_left_ > 0) --cycles_left_;
    return waits;
  }

  Int take_outputs(const ArrayOutputs& outputs, Moment moment) {
    if (std::ranges::find(outputs.valid, 0) == outputs.valid.end()) {
      if (accumulator_.passes_expected() == 0) {
        throw CheckError(
            "at cycle {}, in round {}, the array gave sums that no pass was due to give",
            moment.cycle, moment.round);
      }
      silent_cycles_ = 0;
      return accumulator_.retire(outputs.sums, machine_.sharing);
    }
    if (accumulator_.passes_expected() > inputs_.beat && ++silent_cycles_ > patience_) {
      throw CheckError(
          "deadlock at cycle {}, in round {}: the array owes sums, but sum_valid_o has not been "
          "high in all columns for {} cycles",
          moment.cycle, moment.round, patience_);
    }
    return 0;
  }

  const ArrayConfig config_ = machine_.hardware.array;
  const Routes routes_{config_};
  const bool sums_stay_ = config_.dataflow == Dataflow::os;
  // The watchdog's limit leaves room for changed RTL with much deeper pipelines.
  const Int patience_ = 1000 + 16 * (config_.rows + config_.cols + config_.mac_latency);

  ArrayMaker make_array_;
  Module<ArrayPointer> array_{"systolic_array", make_array_(config_)};
  ArrayInputs inputs_{config_};
  Module<AddressGenerator> row_addresses_{"row_address_generator", routes_.rows, machine_.geometry},
      col_addresses_{"col_address_generator", routes_.cols, machine_.geometry},
      sum_addresses_{"sum_address_generator", routes_.sums, machine_.geometry};
  Module<Feeder> row_feeder_{"row_feeder", row_addresses_, inputs_.rows, machine_.scratchpad,
                             machine_.counters},
      col_feeder_{"col_feeder", col_addresses_, inputs_.cols, machine_.scratchpad,
                  machine_.counters};
  Module<Accumulator> accumulator_{"accumulator", sum_addresses_, config_, machine_.scratchpad,
                                   machine_.counters};

  PassReader passes_{config_, {}};
  std::optional<ArrayPass> streaming_, loading_;
  Int cycles_left_ = 0;    // of the phase
  Int silent_cycles_ = 0;  // since the last sums, with a whole pass in the array
  bool in_step_ = false;
};

}  // namespace

ArrayFactory clocked_engine(ArrayMaker make_array) {
  return [make_array = std::move(make_array)](Machine& machine) -> std::unique_ptr<Core> {
    return std::make_unique<Controller>("core", machine, make_array);
  };
}

}  // namespace systole
