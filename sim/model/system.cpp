#include "sim/model/system.h"

#include "mapper/workload/error.h"
#include "sim/model/accelerator.h"
#include "sim/model/dram.h"
#include "sim/model/fresh_context.h"
#include "sim/model/host.h"

// The SystemC library refers to this entry point, though only a platform starts there.
[[gnu::weak]] int sc_main(int /*argc*/, char* /*argv*/[]) { return 1; }

#ifdef __SANITIZE_ADDRESS__
// SystemC 2.3.4 tells ASan when it switches to a thread's stack, but not when that thread ends.
// Told nothing, ASan keeps to the main stack, which is where exceptions are thrown.
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void**, const void*, std::size_t) {}
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void*, const void**, std::size_t*) {}
}
#endif

namespace systole {
namespace {

// One cycle is one tick of SystemC's time.
sc_core::sc_time cycles(Int count) { return sc_core::sc_time::from_value(count); }

class System {
 public:
  System(Image& image, const Hardware& hardware, const ArrayFactory& engine, const Watch& watch)
      : dram_("dram", hardware.dram, cycles(1), image.memory),
        accelerator_("accelerator", hardware, cycles(1), engine, observers(watch, image)) {
    host_.socket.bind(accelerator_.register_socket);
    accelerator_.memory_socket.bind(dram_.socket);
    accelerator_.interrupt.bind(interrupt_);
  }

  // All but the output.
  Simulation run(const Image& image, std::optional<Int> max_cycles) {
    sc_core::sc_start(sc_core::SC_ZERO_TIME);
    host_.start(image.program_address, image.program_bytes);
    max_cycles ? sc_core::sc_start(cycles(*max_cycles + 1)) : sc_core::sc_start();
    const bool ended = interrupt_.read();
    if (!ended) {
      accelerator_.abandon();
      sc_core::sc_start();
    }

    if (error_) std::rethrow_exception(error_);
    if (!ended || host_.fault() != Fault::none) {
      throw CheckError("{} in step {}, at cycle {}",
                       ended ? fmt::format("the machine stopped with {}", name_of(host_.fault()))
                             : "the program had not ended",
                       host_.read(registers::kStep), counters().cycles);
    }
    return {counters(), {}, saturated()};
  }

 private:
  Counters counters() {
    Counters counters = host_.counters();
    counters.dram_read_bytes = dram_.traffic().read_bytes;
    counters.dram_write_bytes = dram_.traffic().written_bytes;
    counters.command_bytes = dram_.traffic().command_bytes;
    return counters;
  }

  Int saturated() { return host_.read(registers::kSaturated, sizeof(Int)); }

  Observers observers(const Watch& watch, const Image& image) {
    Observers all{.on_event = watch.on_event,
                  .on_error = [this](const std::exception_ptr& error) { error_ = error; }};
    if (!watch.on_step) return all;
    all.on_step = [&](Int step, std::span<const std::byte> scratchpad) {
      watch.on_step({step, counters(), saturated(), scratchpad, image.memory});
    };
    return all;
  }

  FreshContext context_;
  std::exception_ptr error_;
  Host host_{"host"};
  sc_core::sc_signal<bool> interrupt_{"interrupt"};
  Dram dram_;
  Accelerator accelerator_;
};

}  // namespace

Simulation simulate(Image& image, const Hardware& hardware, const ArrayFactory& engine,
                    const Watch& watch) {
  std::ranges::fill(image.stored(), std::byte{0});
  Simulation simulation = System(image, hardware, engine, watch).run(image, watch.max_cycles);
  simulation.output = image.output_tensor();
  return simulation;
}

}  // namespace systole
