#pragma once

#include <tlm>

#include "sim/model/sequencer.h"

namespace systole {

// The host's side of the machine, as mapper/isa/registers.h lays it out.
class RegisterFile : public sc_core::sc_module {
 public:
  RegisterFile(const sc_core::sc_module_name& name, const Machine& machine, Sequencer& sequencer,
               sc_core::sc_out<bool>& interrupt);

  // Takes whole, aligned words without byte enables, and adds no delay.
  void transport(tlm::tlm_generic_payload& payload, const sc_core::sc_time& delay);

 private:
  SC_HAS_PROCESS(RegisterFile);
  Int read(Int offset) const;
  Int counter(Int offset) const;  // 0 if there is none
  void write(Int offset, Int value, const sc_core::sc_time& delay);
  void drive_interrupt();

  const Machine& machine_;
  Sequencer& sequencer_;
  sc_core::sc_out<bool>& interrupt_;
  sc_core::sc_event written_;
  Int interrupt_enable_ = 0;
  Int program_low_ = 0, program_high_ = 0, program_bytes_ = 0;
};

}  // namespace systole
