// Compiled with ROWS, COLS and BUS_BYTES defined, beside Verilator's output.
#include "chip_harness.h"

#include <cstring>

#include "Vsystole.h"
#include "model.h"

namespace systole {
namespace {

using ChipModel = Model<Vsystole>;

// A large chip leaves out what lies below the own signals of its core and its vector unit.
const ChipModel::Scopes kOutline{{2, "TOP"},
                                 {99, "TOP.systole.u_registers"},
                                 {99, "TOP.systole.u_counters"},
                                 {99, "TOP.systole.u_sequencer"},
                                 {99, "TOP.systole.u_dma"},
                                 {99, "TOP.systole.u_output_stage"},
                                 {1, "TOP.systole.u_vector_unit"},
                                 {1, "TOP.systole.u_core"}};

class VerilatedChip final : public ChipHarness {
 public:
  explicit VerilatedChip(std::ostream* waves)
      : model_(waves, ROWS * COLS > 64 ? kOutline : ChipModel::Scopes{}) {}

  void reset(ChipPins& pins) override {
    pins = {};
    top_.host_bready_i = top_.host_rready_i = 1;
    top_.host_wstrb_i = 0xF;
    drive(pins);
    model_.reset();
    sample(pins);
  }

  void tick(ChipPins& pins, std::uint64_t cycle) override {
    drive(pins);
    model_.fall(cycle);
    model_.rise();
    sample(pins);
  }

  void mirror(std::byte* scratchpad, std::uint64_t bytes) override {
    const auto write = [&](std::uint64_t address, const void* data, std::uint64_t count) {
      if (address + count <= bytes) std::memcpy(scratchpad + address, data, count);
    };
    if (top_.trace_write_o) {
      write(top_.trace_address_o, bytes_of(top_.trace_data_o), top_.trace_bytes_o);
    }
    for (int c = 0; c < COLS; ++c) {
      if (!(bytes_of(top_.trace_sum_written_o)[c / 8] >> c % 8 & 1)) continue;
      std::uint32_t address = 0;
      std::memcpy(&address, bytes_of(top_.trace_sum_address_o) + 4 * c, 4);
      write(address, bytes_of(top_.trace_sum_data_o) + 4 * c, 4);
    }
  }

  void flush_waves() override { model_.flush_waves(); }

 private:
  void drive(const ChipPins& pins) {
    const auto& [ar, aw, r, w, b] = pins.memory;
    top_.arready_i = ar.ready;
    top_.awready_i = aw.ready;
    top_.wready_i = w.ready;
    top_.rvalid_i = r.valid;
    top_.rresp_i = r.resp;
    top_.rlast_i = r.beat.last;
    std::memcpy(bytes_of(top_.rdata_i), r.beat.data.data(), BUS_BYTES);
    top_.bvalid_i = b.valid;
    top_.bresp_i = b.resp;

    top_.host_awaddr_i = top_.host_araddr_i = pins.host.address;
    top_.host_wdata_i = pins.host.wdata;
    top_.host_awvalid_i = pins.host.awvalid;
    top_.host_wvalid_i = pins.host.wvalid;
    top_.host_arvalid_i = pins.host.arvalid;
  }

  void sample(ChipPins& pins) {
    auto& [ar, aw, r, w, b] = pins.memory;
    ar.valid = top_.arvalid_o;
    ar.burst = {top_.araddr_o,  top_.arlen_o,  top_.arsize_o,
                top_.arburst_o, top_.arprot_o, top_.aruser_o};
    aw.valid = top_.awvalid_o;
    aw.burst = {top_.awaddr_o,  top_.awlen_o,  top_.awsize_o,
                top_.awburst_o, top_.awprot_o, top_.awuser_o};
    r.ready = top_.rready_o;
    b.ready = top_.bready_o;
    w.valid = top_.wvalid_o;
    w.beat.last = top_.wlast_o;
    std::memcpy(w.beat.data.data(), bytes_of(top_.wdata_o), BUS_BYTES);
    std::memcpy(w.beat.strobes.data(), bytes_of(top_.wstrb_o), (BUS_BYTES + 7) / 8);

    HostBus& host = pins.host;
    host.awready = top_.host_awready_o;
    host.wready = top_.host_wready_o;
    host.bvalid = top_.host_bvalid_o;
    host.arready = top_.host_arready_o;
    host.rvalid = top_.host_rvalid_o;
    host.rdata = top_.host_rdata_o;
    host.interrupt = top_.interrupt_o;

    ChipTrace& trace = pins.trace;
    trace.step = top_.trace_step_o;
    trace.end = top_.trace_end_o;
    trace.dma_idle = top_.trace_dma_idle_o;
    trace.array_busy = top_.trace_array_busy_o;
    trace.take = top_.trace_take_o;
    trace.vector_busy = top_.trace_vector_busy_o;
    trace.access = top_.trace_access_o;
    std::memcpy(trace.counters.data(), bytes_of(top_.trace_counters_o), sizeof trace.counters);
  }

  ChipModel model_;
  Vsystole& top_ = model_.top();
};

}  // namespace

ChipHarness* systole_make_chip_harness(std::ostream* waves) { return new VerilatedChip(waves); }

}  // namespace systole
