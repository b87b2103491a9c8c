#include "sim/model/registers.h"

#include <cstring>

namespace systole {
namespace {

using namespace registers;

constexpr Int kWordBytes = 4, kWordBits = 32, kCounterBytes = 8;
constexpr Int kEnd = 256;  // of the offsets; those without a register read as 0
constexpr Int kLow16 = 0xFFFF;

tlm::tlm_response_status status_of(const tlm::tlm_generic_payload& payload) {
  const std::uint64_t offset = payload.get_address(), bytes = payload.get_data_length();
  if (offset >= kEnd || offset + bytes > kEnd || offset % kWordBytes != 0) {
    return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  }
  if (bytes % kWordBytes != 0 || payload.get_streaming_width() < bytes) {
    return tlm::TLM_BURST_ERROR_RESPONSE;
  }
  return payload.get_byte_enable_ptr() ? tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE : tlm::TLM_OK_RESPONSE;
}

}  // namespace

RegisterFile::RegisterFile(const sc_core::sc_module_name& name, const Machine& machine,
                           Sequencer& sequencer, sc_core::sc_out<bool>& interrupt)
    : sc_module(name), machine_(machine), sequencer_(sequencer), interrupt_(interrupt) {
  SC_METHOD(drive_interrupt);
  sensitive << written_ << sequencer.finished();
}

void RegisterFile::transport(tlm::tlm_generic_payload& payload, const sc_core::sc_time& delay) {
  payload.set_response_status(status_of(payload));
  if (!payload.is_response_ok()) return;
  for (Int at = 0; at < payload.get_data_length(); at += kWordBytes) {
    const Int offset = static_cast<Int>(payload.get_address()) + at;
    auto word = static_cast<std::uint32_t>(read(offset));
    if (payload.is_read()) {
      std::memcpy(payload.get_data_ptr() + at, &word, kWordBytes);
    } else if (payload.is_write()) {
      std::memcpy(&word, payload.get_data_ptr() + at, kWordBytes);
      write(offset, word, delay);
    }
  }
}

Int RegisterFile::read(Int offset) const {
  switch (offset) {
    case kId:
      return kIdValue;
    case kControl:
      return interrupt_enable_;
    case kStatus:
      return (sequencer_.busy() ? kBusy : 0) | (sequencer_.done() ? kDone : 0) |
             static_cast<Int>(machine_.fault) << kFaultShift;
    case kStep:
      return machine_.step;
    case kProgramLow:
      return program_low_;
    case kProgramHigh:
      return program_high_;
    case kProgramBytes:
      return program_bytes_;
    default:
      return counter(offset - offset % kCounterBytes) >>
             (offset % kCounterBytes == 0 ? 0 : kWordBits);
  }
}

Int RegisterFile::counter(Int offset) const {
  if (offset == kSaturated) return machine_.saturated;
  if (offset == kCounters && sequencer_.busy()) return machine_.now();
  Int value = 0;
  for_each_counter([&](auto field, Int at) {
    if (at == offset) value = machine_.counters.*field;
  });
  return value;
}

void RegisterFile::write(Int offset, Int value, const sc_core::sc_time& delay) {
  if (offset == kProgramLow) program_low_ = value;
  if (offset == kProgramHigh) program_high_ = value & kLow16;
  if (offset == kProgramBytes) program_bytes_ = value & kLow16;
  if (offset == kStatus && (value & kDone) != 0) sequencer_.clear_done();
  if (offset == kControl) {
    interrupt_enable_ = value & kInterruptEnable;
    if ((value & kStart) != 0 && !sequencer_.busy()) {
      sequencer_.start(program_high_ << kWordBits | program_low_, program_bytes_, delay);
    }
  }
  written_.notify(sc_core::SC_ZERO_TIME);
}

void RegisterFile::drive_interrupt() {
  interrupt_.write(sequencer_.done() && interrupt_enable_ != 0);
}

}  // namespace systole
