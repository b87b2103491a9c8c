#pragma once

#include <tlm>
#include <vector>

#include "sim/model/machine.h"
#include "sim/model/move_extension.h"
#include "sim/model/output_stage.h"

namespace systole {

// Moves bytes between the memory and the scratchpad, a transaction for each run. Its functions
// belong in a thread: they wait until the move has ended or the machine has stopped, and return
// the bytes that the memory says it has moved.
class Dma : public sc_core::sc_module {
 public:
  Dma(const sc_core::sc_module_name& name, Machine& machine, tlm::tlm_initiator_socket<>& memory,
      OutputStage& output_stage);

  Int fetch(Int address, std::span<std::byte> block);
  Int move(const Move& move);
  Int accesses() const { return accesses_; }  // of the scratchpad, by the last move

 private:
  // A part of a store's run, whose sums wait in the output stage.
  struct Piece {
    Int dram_address, bytes;
  };

  bool claim(const Move& move);
  Int write_zeros(const Move& move);
  void load(const Move& move);
  void store(const Move& move);
  void write_pieces(bool ends_move);
  template <typename Visit>
  void for_each_run(const Move& move, Int access_bytes, Int accesses_each, Visit visit);

  void begin(Cargo cargo);
  void transport(Int address, std::byte* data, Int bytes, bool ends_move);
  void access(Int count);
  Int end(Int constant, Int cycles_at_least);

  Machine& machine_;
  tlm::tlm_initiator_socket<>& memory_;
  OutputStage& output_stage_;
  tlm::tlm_generic_payload payload_;
  MoveExtension* extension_ = new MoveExtension;  // the payload owns it
  std::vector<Piece> pieces_;

  // The move in hand.
  Int start_ = 0;
  Int accesses_ = 0;
  sc_core::sc_time delay_;  // by which the memory is ahead of SystemC's time
};

}  // namespace systole
