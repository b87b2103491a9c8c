#include "sim/model/host.h"

#include "mapper/workload/error.h"

namespace systole {

void Host::start(Int program_address, Int program_bytes) {
  write(registers::kProgramLow, program_address);
  write(registers::kProgramHigh, program_address >> 32);
  write(registers::kProgramBytes, program_bytes);
  write(registers::kControl, registers::kStart | registers::kInterruptEnable);
}

Counters Host::counters() {
  Counters all;
  registers::for_each_counter(
      [&](auto field, Int offset) { all.*field = read(offset, sizeof(Int)); });
  return all;
}

Int Host::access(tlm::tlm_command command, Int offset, Int bytes, Int value) {
  tlm::tlm_generic_payload payload;
  payload.set_command(command);
  payload.set_address(offset);
  payload.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
  payload.set_data_length(bytes);
  payload.set_streaming_width(bytes);
  sc_core::sc_time delay;
  socket->b_transport(payload, delay);
  if (!payload.is_response_ok()) {
    throw CheckError("register {:#x} answered {}", offset, payload.get_response_string());
  }
  return value;
}

}  // namespace systole
