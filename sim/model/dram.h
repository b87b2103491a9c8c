#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <array>
#include <span>

#include "mapper/hardware/hardware.h"
#include "sim/model/move_extension.h"

namespace systole {

// A memory with the device's timing of docs/timing.md, for one initiator. A move's whole time is
// in the delay of its last transaction. One without a MoveExtension is a move of its own.
class Dram : public sc_core::sc_module {
 public:
  struct Traffic {
    Int read_bytes = 0, written_bytes = 0;  // in whole bursts
    Int command_bytes = 0;                  // the part of read_bytes that was fetched
  };

  // The contents lie from address 0, and stay in place.
  Dram(const sc_core::sc_module_name& name, const DramConfig& config,
       const sc_core::sc_time& clock_period, std::span<std::byte> contents);

  const Traffic& traffic() const { return traffic_; }

  tlm_utils::simple_target_socket<Dram> socket{"socket"};

 private:
  struct OpenMove {
    sc_core::sc_time start;
    Int last_burst = -1;
    Int end = -1;  // of the last transaction
    Int row_turns = 0, row_changes = 0;
    std::array<Int, kMaxBankGroups> bursts{};  // by bank group
  };

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  tlm::tlm_response_status copy(const tlm::tlm_generic_payload& payload);
  void count_bursts(Int address, Int bytes);
  sc_core::sc_time end_move(bool writes, MoveExtension& extension);

  const DramConfig config_;
  const sc_core::sc_time period_;
  const std::span<std::byte> contents_;
  OpenMove move_;
  Traffic traffic_;
};

}  // namespace systole
