#include "mapper/search/search.h"

#include <bit>
#include <deque>
#include <limits>
#include <map>
#include <queue>

#include "mapper/cost/program_cost.h"
#include "mapper/cost/round_tree.h"
#include "mapper/cost/schedule_cost.h"
#include "mapper/lower/emit.h"
#include "mapper/search/lower_bound.h"
#include "mapper/search/score.h"
#include "mapper/workload/error.h"

namespace systole {
namespace {

constexpr Int kMaxCycles = Int{1} << 56;  // leaves room to add up a network's

// The work after which each stage ends, in the units of LowerBound. It is counted, not timed, so
// that the result is the same on every machine.
constexpr double kProvingWork = 620e3, kSamplingWork = 900e3, kImprovingWork = 1150e3;
constexpr Int kMostSamples = 20'000;
constexpr double kCostingUnit = 0.09;         // of schedule_cost, in those
constexpr Int kMostCostingWork = 20'000'000;  // for one mapping

[[noreturn]] void refuse_alignments() {
  throw InputError(
      "the layer's rounds start at too many different places within the DRAM's bursts, which is a "
      "limit; give it a larger scratchpad, or a dram.burst that is a small power of two");
}

// Branch and bound; docs/mapping.md describes its three stages.
class Search {
 public:
  Search(const PlacedLayer& placed, const Hardware& hardware, Objective objective,
         std::optional<Lowering> lowering)
      : hardware_(hardware),
        score_(objective, hardware),
        channels_(SplitTable::of_channels(placed, hardware)),
        filters_(SplitTable::of_filters(placed, hardware)),
        layers_(lowerings_of(placed, lowering)) {
    for (const LoweredLayer& layer : layers_) add(layer);
  }

  MappedLayer run() {
    prove();
    const double least = open_.empty() ? best_.score.first : open_.top().score.first;
    if (least < best_.score.first) {
      sample();
      improve();
    }
    if (!best_.root) refuse();
    MappedLayer mapped = apply_mapping(layers_.front().placed(), hardware_, mapping_of(best_));
    if (least < best_.score.first) mapped.optimality_gap = 1 - least / best_.score.first;
    return mapped;
  }

 private:
  // The mappings of one family, order and buffering, with split channels or with whole ones.
  struct Root {
    const LowerBound& bound;
    Box box;
  };
  // Some of a root's mappings, and a score that none of them beats.
  struct Node {
    Score score{std::numeric_limits<double>::infinity(), 0};
    const Root* root = nullptr;
    PerSize<Interval> sizes{};
    bool padding = false;  // of a single mapping; a box holds both kinds

    Box box() const { return {sizes, root->box.order, root->box.buffering}; }
    bool operator<(const Node& other) const { return other.score < score; }
  };

  void add(const LoweredLayer& layer) {
    const SpatialTables& spatial = spatial_.emplace_back(layer, hardware_);
    for (const Family family : families_of(layer, hardware_.array)) {
      const LowerBound& bound =
          bounds_.emplace_back(layer, family, hardware_, spatial, channels_, filters_);
      for (const Box& box : bound.roots()) {
        open(bounded(roots_.emplace_back(Root{bound, box}), box.sizes));
      }
    }
  }

  // Halves the open box with the least bound, until no bound is as good as the best mapping.
  void prove() {
    while (!open_.empty() && open_.top().score <= best_.score && work_ < kProvingWork) {
      const Node node = open_.top();
      if (is_single(node) && work_ + costing_work(node) > kProvingWork) return;
      open_.pop();
      if (!promising(node)) continue;
      if (is_single(node)) {
        cost(node);
        if (cut_short_) open(node);  // its bound is all that is known of it
      } else {
        for (const Node& half : halves(node)) open(half);
      }
    }
  }

  // Takes one mapping from each open box, by always choosing the better half. The roots take turns,
  // since the loosest bounds need not be those of the best mappings.
  void sample() {
    std::vector<std::deque<Node>> turns;
    std::map<const Root*, std::size_t> taken;
    for (Int count = 0; !open_.empty() && count < kMostSamples; open_.pop(), ++count) {
      const std::size_t turn = taken[open_.top().root]++;
      if (turn == turns.size()) turns.emplace_back();
      turns[turn].push_back(open_.top());
    }
    for (const std::deque<Node>& turn : turns) {
      for (Node node : turn) {
        if (best_.root && work_ > kSamplingWork) return;
        while (promising(node) && !is_single(node)) node = halves(node)[0];
        if (promising(node)) cost(node);
      }
    }
  }

  // Searches all values of a few tile sizes at a time, with the others as the best mapping has
  // them.
  void improve() {
    for (int freed = 2; freed < kSizes && best_.root && work_ < kImprovingWork;) {
      const Score before = best_.score;
      for (unsigned chosen = 0; chosen < 1U << kSizes; ++chosen) {
        if (std::popcount(chosen) != freed) continue;
        PerSize<Interval> sizes = best_.sizes;
        for (int size = 0; size < kSizes; ++size) {
          if (chosen >> size & 1) sizes[size] = best_.root->box.sizes[size];
        }
        descend(bounded(*best_.root, sizes));
      }
      freed = best_.score < before ? 2 : freed + 1;
    }
  }

  void descend(const Node& node) {
    if (!promising(node) || work_ > kImprovingWork) return;
    if (is_single(node)) return cost(node);
    for (const Node& half : halves(node)) descend(half);
  }

  // Without a root if none of those mappings fits.
  Node bounded(const Root& root, const PerSize<Interval>& sizes) {
    Node node{{}, &root, sizes};
    const std::optional<Counters> least = root.bound(node.box());
    work_ += root.bound.bounding_work(node.box());
    if (!least) return {};
    too_long_ |= least->cycles > kMaxCycles;
    if (least->cycles > kMaxCycles) return {};
    node.score = score_(*least);
    return node;
  }

  void open(const Node& node) {
    if (promising(node)) open_.push(node);
  }

  // Ties go to the least mapping.
  bool promising(const Node& node) const {
    if (!node.root || node.score > best_.score) return false;
    return node.score < best_.score || mapping_of(node) < mapping_of(best_);
  }

  static bool is_single(const Node& node) {
    return std::ranges::all_of(node.sizes, &Interval::single);
  }
  static Mapping mapping_of(const Node& node) {
    Mapping mapping = node.root->bound.least_mapping(node.box());
    mapping.padding = node.padding;
    return mapping;
  }
  static double costing_work(const Node& node) { return node.root->bound.costing_work(node.box()); }

  // Cuts the interval that spans the greatest ratio. The better half comes first.
  std::array<Node, 2> halves(const Node& node) {
    int widest = 0;
    double greatest = 0;
    for (int size = 0; size < kSizes; ++size) {
      const std::vector<Int>& sizes = node.root->bound.sizes(size);
      const double ratio = 1.0 * sizes[node.sizes[size].last] / sizes[node.sizes[size].first];
      if (ratio > greatest) std::tie(widest, greatest) = std::pair(size, ratio);
    }
    std::array<Node, 2> parts;
    for (auto* part = parts.begin(); const Interval half : node.sizes[widest].halves()) {
      PerSize<Interval> sizes = node.sizes;
      sizes[widest] = half;
      *part++ = bounded(*node.root, sizes);
    }
    if (parts[1].score <= parts[0].score) std::swap(parts[0], parts[1]);
    return parts;
  }

  // Tries the mapping dense, and padded too if it then has conflicts.
  void cost(Node node) {
    node.padding = false;
    if (best_.root && work_ + costing_work(node) > kImprovingWork) return;
    work_ += node.root->bound.listing_work(node.box());
    Mapping mapping = mapping_of(node);
    const Schedule schedule(node.root->bound.layer(), mapping);
    const Capacity capacity(hardware_.scratchpad, mapping.buffering);
    for (const bool padding : {false, true}) {
      mapping.padding = node.padding = padding;
      const Footprint<Int> need = TileLayouts(schedule, hardware_.array, geometry_).footprint();
      if (!capacity.holds(need)) return;
      const RoundTree tree(schedule, hardware_,
                           BankPlan(need, schedule.slots(), mapping.buffering, geometry_).sharing);
      work_ += kCostingUnit * (1 + padding) * tree.work();
      if (score_(tree.loops().counters) <= best_.score) keep_if_best(node, tree);
      if (!tree.has_conflicts()) return;
    }
  }

  void keep_if_best(Node node, const RoundTree& tree) {
    const Int allowed =
        best_.root ? static_cast<Int>((kImprovingWork - work_) / kCostingUnit) : kMostCostingWork;
    Int left = allowed;
    const std::optional<Counters> counters = schedule_cost(tree.loops(), left);
    work_ += kCostingUnit * (allowed - left);
    if (!counters) {
      if (!best_.root) refuse_alignments();
      cut_short_ = true;
      return;
    }
    node.score = score_(*counters);
    too_long_ |= capped_counter(*counters).has_value();
    if (!capped_counter(*counters) && promising(node)) best_ = node;
  }

  [[noreturn]] void refuse() const {
    if (too_long_) {
      throw InputError("the layer takes over {} cycles or {} other events, which is the limit",
                       kMaxCycles, kMaxCount - 1);
    }
    // A root's least mapping is its smallest, and only a long kernel's edges hide some of its size.
    const Capacity capacity(hardware_.scratchpad, Buffering::single);
    std::vector<Footprint<Int>> smallest;
    for (const auto& [bound, box] : roots_) {
      const Footprint<Int> least = bound.least_footprint(box);
      const Mapping mapping = bound.least_mapping(box);
      smallest.push_back(capacity.holds(least)
                             ? Schedule(bound.layer(), mapping).footprint(hardware_.array.format)
                             : least);
    }
    throw InputError("the layer does not fit: its smallest round {}",
                     capacity.shortfall(std::ranges::min(smallest, {}, &Footprint<Int>::total)));
  }

  const Hardware& hardware_;
  const Geometry geometry_{hardware_};
  Scorer score_;
  SplitTable channels_, filters_;
  std::vector<LoweredLayer> layers_;
  std::deque<SpatialTables> spatial_;
  std::deque<LowerBound> bounds_;
  std::deque<Root> roots_;
  std::priority_queue<Node> open_;
  double work_ = 0;
  bool cut_short_ = false;  // the work ran out in the midst of costing a mapping
  bool too_long_ = false;   // a mapping may fit, but its counts do not
  Node best_;               // a single mapping, with its true score
};

}  // namespace

MappedLayer best_mapping(const PlacedLayer& layer, const Hardware& hardware, Objective objective,
                         std::optional<Lowering> lowering) {
  return Search(layer, hardware, objective, lowering).run();
}

MappedLayer apply_mapping(const PlacedLayer& layer, const Hardware& hardware,
                          const Mapping& mapping) {
  const LoweredLayer lowered(layer, mapping.lowering, mapping.scatter_axes);
  const Schedule schedule(lowered, mapping);
  const bool twofold = mapping.buffering == Buffering::twofold;
  if (twofold && !hardware.scratchpad.double_buffer) {
    throw InputError("the mapping double-buffers, and scratchpad.double_buffer forbids that");
  }
  const Capacity capacity(hardware.scratchpad, mapping.buffering);
  const Geometry geometry(hardware);
  const Footprint<Int> need = TileLayouts(schedule, hardware.array, geometry).footprint();
  if (!capacity.holds(need)) {
    throw InputError(
        "the mapping does not fit: a round {}{} (input {}, weights {}, bias {}, sums {})",
        capacity.shortfall(need), twofold ? " in each half" : "", need.input, need.weight,
        need.bias, need.output);
  }
  const BankPlan plan(need, schedule.slots(), mapping.buffering, geometry);
  const RoundTree tree(schedule, hardware, plan.sharing);
  Int work_left = kMostCostingWork;
  const std::optional<Counters> counters =
      tree.fits_queues()
          ? schedule_cost(tree.loops(), work_left)
          : program_cost(emit(layer, mapping, hardware, {.format = hardware.output_format()}),
                         hardware);
  if (!counters) refuse_alignments();
  require_uncapped(*counters, "the mapping's");
  return {mapping, lowered.sub_kernels(), schedule.rounds(), plan.used_bytes, *counters,
          0,       plan.sharing};
}

}  // namespace systole
