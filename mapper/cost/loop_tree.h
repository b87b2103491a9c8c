#pragma once

#include <boost/container/small_vector.hpp>
#include <deque>
#include <list>

#include "mapper/cost/pipeline.h"

namespace systole {

// How far a tile lies from the one that stands for it, in bytes of each tensor that is not packed.
struct Shift {
  static constexpr int kTensors = 6;
  std::array<Int, kTensors> bytes{};

  Shift plus(const Shift& other, Int times = 1) const {
    Shift sum = *this;
    for (int i = 0; i < kTensors; ++i) sum.bytes[i] += other.bytes[i] * times;
    return sum;
  }
  bool operator==(const Shift&) const = default;
};

// A program's loops as a tree, in which one node stands for all parts that differ only in where
// their tiles lie in DRAM. So its size does not grow with the number of rounds.
struct LoopTree {
  struct Node;
  // Turns of a loop that are all one node.
  struct Turns {
    const Node* node;
    Int count;
    Shift first, step;
  };
  struct ShiftedMove {
    Move move;
    std::optional<int> tensor;  // in a Shift
  };
  // A loop, or without turns a round. Its loads come before it, and its stores after.
  struct Node {
    boost::container::small_vector<Turns, 1> turns;
    boost::container::small_vector<const ShiftedMove*, 3> loads, stores;
    const Traffic* vector_work = nullptr;  // among the stores
    Int array_cycles = 0;
    Int computes = 0;
  };

  // These count `times` such commands. Any loads for a vector command count as stores.
  void add_move(Node& node, bool before, const Move& move, std::optional<int> tensor, Int times);
  void add_vector(Node& node, const VectorCommand& command, const Kernel& kernel, Int times);
  void add_kernel(Node& node, const Kernel& kernel);

  const Hardware& hardware;
  Buffering buffering = Buffering::single;
  bool dma_shares_banks = false;
  int tensors = 0;  // that shift
  const Node* root = nullptr;
  Traffic first_kernel{};
  Counters counters{};  // as if the DMA took no time and moved no bytes of DRAM

  std::deque<Node> nodes{};
  std::deque<ShiftedMove> moves{};
  std::list<Traffic> vector_work{};
};

// What loading a kernel adds to a step.
Traffic kernel_traffic(const Kernel& kernel);

}  // namespace systole
