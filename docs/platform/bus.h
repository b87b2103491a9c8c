#pragma once

#include <tlm_utils/multi_passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>

// Joins any initiators to the memory, at address 0, and to the accelerator's registers.
class Bus : public sc_core::sc_module {
 public:
  static constexpr std::uint64_t kRegisters = 0x4000'0000;

  explicit Bus(const sc_core::sc_module_name& name) : sc_module(name) {
    initiators.register_b_transport(this, &Bus::b_transport);
  }

  tlm_utils::multi_passthrough_target_socket<Bus> initiators{"initiators"};
  tlm_utils::simple_initiator_socket<Bus> memory{"memory"}, registers{"registers"};

 private:
  void b_transport(int /*initiator*/, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    delay += sc_core::sc_time(2, sc_core::SC_NS);
    if (payload.get_address() < kRegisters) return memory->b_transport(payload, delay);
    payload.set_address(payload.get_address() - kRegisters);
    registers->b_transport(payload, delay);
  }
};
