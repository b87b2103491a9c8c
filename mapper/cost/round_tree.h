#pragma once

#include <boost/container/small_vector.hpp>
#include <deque>
#include <span>

#include "mapper/cost/array_cost.h"
#include "mapper/isa/move.h"
#include "mapper/lower/round_emitter.h"

namespace systole {

// How far a tile lies from the one that stands for it, in bytes of each region that is not packed.
struct Shift {
  Int input = 0, weight = 0, output = 0;

  Shift plus(const Shift& other, Int times = 1) const {
    return {input + other.input * times, weight + other.weight * times,
            output + other.output * times};
  }
  bool operator==(const Shift&) const = default;
};

// A schedule's loops as a tree, in which one node stands for all parts that differ only in where
// their tiles lie in DRAM. So its size does not grow with the number of rounds.
class RoundTree {
 public:
  struct Node;
  // Turns of a loop that are all one node.
  struct Turns {
    const Node* node;
    Int count;
    Shift first, step;
  };
  // A loop, or without turns a round. Its loads come before it, and its stores after.
  struct Node {
    boost::container::small_vector<Turns, 2> turns;
    boost::container::small_vector<const Move*, 3> loads, stores;
    Int array_cycles = 0;
    Int computes = 0;
  };

  // Keeps references.
  RoundTree(const Schedule& schedule, const Hardware& hardware, Sharing sharing);

  const Node& root() const { return *root_; }
  const Hardware& hardware() const { return hardware_; }
  Buffering buffering() const { return mapping_.buffering; }
  Sharing sharing() const { return sharing_; }
  // As if the DMA took no time and moved no bytes of DRAM.
  const Counters& counters() const { return counters_; }
  Int work() const;  // that it took to build, in the units of schedule_cost
  bool has_conflicts() const { return has_conflicts_; }
  // Whether every step fits the queues. If not, the program has more steps than the tree.
  bool fits_queues() const;

 private:
  using SomeSeries = std::span<const Series>;
  struct PixelTurns {
    const TileShape* shape;
    Int count;
    Shift first, step;
  };

  Node& nest(SomeSeries series, Int times);
  void list_pixels(int axis, const TileRun& run, Range tiles);
  template <typename Body>
  Node& over_tiles(int axis, Int times, const Body& body);
  template <typename Body>
  Node& over_blocks(SomeSeries series, Int times, const Body& body);
  void add_sub_kernels(Node& all, const Node& once, const Series& series) const;
  Node& output_tile(Int times);
  Node& round(Int times);
  void add_products(ArrayWork& work, Node& round, const LoweredLayer::KernelClass& kernel,
                    const Piece& piece, const PieceTiles& tiles, Int times);

  void add_move(Node& node, const Transfer& box, Int times);
  void load_input(Node& node, Int times);
  void load_weights(Node& node, Int times);
  void open_and_store(Node& node, Int times);

  const Schedule& schedule_;
  const LoweredLayer& layer_ = schedule_.layer();
  const Convolution& conv_ = layer_.conv();
  const Mapping& mapping_ = schedule_.mapping();
  const Hardware& hardware_;
  const Geometry geometry_{hardware_};
  const TileLayouts layouts_{schedule_, hardware_.array, geometry_};
  const Sharing sharing_;
  // Each region's bytes from one index to the next.
  PerAxis<Shift> per_pixel_;
  Shift per_group_, per_channel_, per_filter_;

  std::deque<Node> nodes_;
  std::deque<Move> moves_;
  const Node* root_ = nullptr;
  Counters counters_;
  Int products_ = 0, addresses_ = 0;
  Int most_computes_ = 0, most_pieces_ = 0;
  bool has_conflicts_ = false;

  // The part in hand.
  PerAxis<boost::container::small_vector<PixelTurns, 4>> pixels_;
  RoundShape shape_;
  const Block* block_ = nullptr;
};

}  // namespace systole
