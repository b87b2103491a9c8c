#pragma once

#include <deque>
#include <map>

#include "mapper/isa/encoding.h"
#include "mapper/isa/program.h"

namespace systole {

// A step as the machine takes it. Its computes all have products, and accumulate or overwrite.
struct LinkedStep {
  // A constant's box and where it is packed, or any other load and where its whole tensor lies.
  struct Placed {
    Transfer box;
    Int dram_address;
  };

  Move fetch;  // of its block
  std::vector<QueueItem> queue;
  std::vector<Compute> computes;
  std::vector<Compute> next_computes;  // which its block holds
  std::vector<Placed> newly_placed;    // what no earlier step has loaded
};

// Turns a valid program's steps into the machine's, and gives everything its place in DRAM: the
// tensors on pages of their own from address 0, and then blocks and packed boxes as they are
// first needed. A step that the queues cannot hold is cut into several, and so is one in which a
// compute must wait for its tile to be emptied.
class Linker {
 public:
  Linker(const Program& program, const Hardware& hardware);

  // Null after the last. A step lasts until the next call.
  const LinkedStep* next();

  Sharing sharing() const { return sharing_; }
  Int base(Region region) const { return bases_[static_cast<int>(region)]; }
  Int end() const { return end_; }  // of all that has its place so far

 private:
  // As much of a step as the queues hold.
  struct Queueful {
    std::vector<std::variant<Transfer, VectorCommand, KernelWord>> queue;
    Int places = 0;
    std::vector<Compute> computes;
  };

  bool has_steps();
  void enqueue(const Step& step);
  Int allocate(Int bytes, Int alignment);
  Move linked(const Transfer& transfer);

  const Program& program_;
  const ArrayConfig& array_;
  const Sharing sharing_;
  const Int period_;
  const StepReader read_;
  std::vector<Int> bases_;    // by tensor
  std::vector<bool> placed_;  // likewise
  Int end_ = 0;
  std::map<std::vector<Int>, Int> packed_;  // by tensor, offset and box
  std::deque<Queueful> waiting_;
  LinkedStep step_;
};

}  // namespace systole
