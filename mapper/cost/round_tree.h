#pragma once

#include <span>

#include "mapper/cost/array_cost.h"
#include "mapper/cost/loop_tree.h"
#include "mapper/lower/round_emitter.h"

namespace systole {

// The rounds of a layer's schedule.
class RoundTree {
 public:
  // Keeps references.
  RoundTree(const Schedule& schedule, const Hardware& hardware, Sharing sharing);

  const LoopTree& loops() const { return tree_; }
  Int work() const;  // that it took to build, in the units of schedule_cost
  bool has_conflicts() const { return has_conflicts_; }
  // Whether every step fits the queues. If not, the program has more steps than the tree.
  bool fits_queues() const;

 private:
  using Node = LoopTree::Node;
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

  void find_shifts();
  void add_move(Node& node, const Transfer& box, Int times);
  void add_epilogue(Node& node, const Transfer& store, const Piece& piece, const TileLayout& tile,
                    Int times);
  void load_input(Node& node, Int times);
  void load_weights(Node& node, Int times);
  void open_and_store(Node& node, Int times);

  const Schedule& schedule_;
  const LoweredLayer& layer_ = schedule_.layer();
  const PlacedLayer& placed_ = layer_.placed();
  const Convolution& conv_ = layer_.conv();
  const Mapping& mapping_ = schedule_.mapping();
  const Hardware& hardware_;
  const Geometry geometry_{hardware_};
  const TileLayouts layouts_{schedule_, hardware_.array, geometry_};
  const Sharing sharing_;
  // Each tensor's bytes from one index to the next.
  PerAxis<Shift> per_pixel_;
  Shift per_group_, per_channel_, per_filter_;
  std::array<int, kMaxLeaves> operand_tensors_{};  // of those that are not packed

  LoopTree tree_{hardware_, mapping_.buffering, sharing_.dma};
  Int products_ = 0, addresses_ = 0;
  Int most_computes_ = 0, most_pieces_ = 0;
  bool has_conflicts_ = false;

  // The part in hand.
  PerAxis<boost::container::small_vector<PixelTurns, 4>> pixels_;
  RoundShape shape_;
  const Block* block_ = nullptr;
};

}  // namespace systole
