#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include "mapper/isa/registers.h"

namespace systole {

// A driver for the registers of an accelerator that is bound straight to it. It never waits, so
// it also works between calls of sc_start.
class Host : public sc_core::sc_module {
 public:
  explicit Host(const sc_core::sc_module_name& name) : sc_module(name) {}

  // These throw CheckError if the access is refused.
  Int read(Int offset, Int bytes = 4) { return access(tlm::TLM_READ_COMMAND, offset, bytes, 0); }
  void write(Int offset, Int value) { access(tlm::TLM_WRITE_COMMAND, offset, 4, value); }

  // With the interrupt enabled.
  void start(Int program_address, Int program_bytes);
  Fault fault() { return static_cast<Fault>(read(registers::kStatus) >> registers::kFaultShift); }
  Counters counters();  // all but the memory's

  tlm_utils::simple_initiator_socket<Host> socket{"socket"};

 private:
  Int access(tlm::tlm_command command, Int offset, Int bytes, Int value);
};

}  // namespace systole
