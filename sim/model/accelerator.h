#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include "sim/model/registers.h"
#include "sim/model/system.h"

namespace systole {

// The whole machine, with the chip's outer interface; see docs/platform.md. Of `hardware.dram` it
// uses only the width of the bus that follows from it.
class Accelerator : public sc_core::sc_module {
 public:
  Accelerator(const sc_core::sc_module_name& name, const Hardware& hardware,
              const sc_core::sc_time& clock_period, const ArrayFactory& engine,
              Observers observers = {});

  // Ends the program that runs, without a fault. The chip would need its reset for that.
  void abandon() { machine_.stop(Fault::none); }

  tlm_utils::simple_initiator_socket<Accelerator> memory_socket{"memory_socket"};
  tlm_utils::simple_target_socket<Accelerator> register_socket{"register_socket"};
  sc_core::sc_out<bool> interrupt{"interrupt"};

 private:
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

  Machine machine_;
  std::unique_ptr<Core> core_;
  Module<OutputStage> output_stage_{"output_stage", machine_.scratchpad, machine_.saturated};
  Dma dma_{"dma", machine_, memory_socket, output_stage_};
  VectorUnit vector_unit_{"vector_unit", machine_};
  Sequencer sequencer_;
  RegisterFile registers_{"registers", machine_, sequencer_, interrupt};
};

}  // namespace systole
