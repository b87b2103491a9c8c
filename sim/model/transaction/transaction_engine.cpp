#include "sim/model/transaction/transaction_engine.h"

#include "sim/model/address_generator/turns.h"
#include "sim/model/core.h"
#include "sim/model/transaction/multiplier.h"

namespace systole {
namespace {

// Takes one command at a time. It is busy for the command's ticks, computes it, and then is busy
// for the turns that its lines took. So no command costs the host more than its cycles warrant.
template <typename Value>
class TransactionCore : public Core {
 public:
  TransactionCore(const sc_core::sc_module_name& name, Machine& machine) : Core(name, machine) {}

 private:
  void begin(std::span<const Compute> computes) override {
    waiting_ = computes;
    running_ = nullptr;
    filled_ = false;
  }

  Int advance() override {
    if (running_) {
      if (const Int waits = compute(*std::exchange(running_, nullptr)); waits > 0) return waits;
    }
    if (waiting_.empty()) return std::exchange(filled_, false) ? idle(drain()) : 0;
    running_ = &waiting_.front();
    waiting_ = waiting_.subspan(1);
    return ticks(*running_);
  }

  // Stationary operands take a cycle a row to go in, and stationary sums as long to come out. A
  // beat's sums cross the rows, the columns and the multiplier's stages.
  Int fill() const { return array_.dataflow == Dataflow::os ? 0 : array_.rows; }
  Int drain() const {
    const Int crossing = array_.rows + array_.cols + array_.mac_latency - 1;
    return crossing + (array_.dataflow == Dataflow::os ? array_.rows - 1 : 0);
  }

  Int idle(Int count) {
    add_count(machine_.counters.fill_drain_cycles, count);
    return count;
  }

  Int blocks(const Compute& command, Dimension dimension) const {
    if (dimension == place_.time) return 1;
    return ceil_div(command.size(dimension), dimension == place_.rows ? array_.rows : array_.cols);
  }

  Int ticks(const Compute& command) {
    const Int passes =
        command.repeats * blocks(command, place_.rows) * blocks(command, place_.cols);
    const Int beats = count_product(
        passes, std::max(command.size(place_.time), array_.overlap ? array_.rows : 0));
    add_count(machine_.counters.passes, passes);
    add_count(machine_.counters.compute_cycles, beats);
    if (!array_.overlap) return count_sum(beats, idle(count_product(passes, fill() + drain())));
    return count_sum(beats, std::exchange(filled_, true) ? 0 : idle(fill()));
  }

  // Returns the cycles that the command's lines add to its ticks.
  Int compute(const Compute& command) {
    const TileWalks tiles(command, machine_.geometry.operand_bytes);
    DenseProduct whole = whole_product(tiles, multiplier_.chain(command));
    const std::array maps{&whole.input, &whole.weight, &whole.output};
    Int waits = 0;
    for (const Route& route : {routes_.rows, routes_.cols, routes_.sums}) {
      const Int lines =
          command.repeats * command.size(route.along) * blocks(command, route.lacking());
      waits += lines * line_waits(route, *maps[static_cast<int>(route.matrix())]);
    }

    const auto real = multiplier_.run(command, tiles, std::move(whole));
    Counters& counters = machine_.counters;
    counters.conflict_cycles += waits;
    counters.issued_macs += command.macs();
    counters.input_reads += real.inputs * blocks(command, Dimension::n);
    counters.weight_reads += real.weights * blocks(command, Dimension::m);
    counters.sums_retired += real.outputs * blocks(command, Dimension::k);
    return waits;
  }

  // Of one line in each block of the dimension that lies across a port.
  Int line_waits(const Route& route, const AddressMap& map) const {
    const AddressMap::Side& across = route.across_side(map);
    const Range all{0, std::ssize(across.lines) * across.run};
    Turns turns(route, machine_.geometry);
    Int waits = 0;
    for (Int first = 0; first < all.end; first += route.width) {
      waits +=
          route.waits(turns.of(across, all & Range{first, first + route.width}), machine_.sharing);
    }
    return waits;
  }

  const ArrayConfig& array_ = machine_.hardware.array;
  const Placement place_ = placement(array_.dataflow);
  const Routes routes_{array_};
  Multiplier<Value> multiplier_{array_, machine_.scratchpad};
  std::span<const Compute> waiting_;
  const Compute* running_ = nullptr;
  bool filled_ = false;  // overlapped passes are under way
};

}  // namespace

ArrayFactory transaction_engine() {
  return [](Machine& machine) -> std::unique_ptr<Core> {
    if (is_integer(machine.hardware.array.format)) {
      return std::make_unique<TransactionCore<std::int16_t>>("core", machine);
    }
    return std::make_unique<TransactionCore<float>>("core", machine);
  };
}

}  // namespace systole
