#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <vector>

// A plain memory that knows nothing of Systole: 20 ns for an access, and 16 bytes a nanosecond.
class Memory : public sc_core::sc_module {
 public:
  Memory(const sc_core::sc_module_name& name, std::size_t size) : sc_module(name), bytes_(size) {
    socket.register_b_transport(this, &Memory::b_transport);
  }

  tlm_utils::simple_target_socket<Memory> socket{"socket"};

 private:
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const std::uint64_t address = payload.get_address(), length = payload.get_data_length();
    if (address + length > bytes_.size()) {
      return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
    if (payload.is_read()) std::copy_n(&bytes_[address], length, payload.get_data_ptr());
    if (payload.is_write()) std::copy_n(payload.get_data_ptr(), length, &bytes_[address]);
    delay += sc_core::sc_time(20 + length / 16.0, sc_core::SC_NS);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  std::vector<unsigned char> bytes_;
};
