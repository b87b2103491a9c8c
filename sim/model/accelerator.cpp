#include "sim/model/accelerator.h"

#include "mapper/workload/error.h"

namespace systole {

Accelerator::Accelerator(const sc_core::sc_module_name& name, const Hardware& hardware,
                         const sc_core::sc_time& clock_period, const ArrayFactory& engine,
                         Observers observers)
    : sc_module(name),
      machine_(hardware, clock_period),
      core_(engine(machine_)),
      sequencer_("sequencer", machine_, dma_, vector_unit_, *core_, std::move(observers)) {
  if (clock_period == sc_core::SC_ZERO_TIME) {
    throw InputError("the clock period of {} is below SystemC's time resolution", this->name());
  }
  register_socket.register_b_transport(this, &Accelerator::b_transport);
}

void Accelerator::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  registers_.transport(payload, delay);
}

}  // namespace systole
