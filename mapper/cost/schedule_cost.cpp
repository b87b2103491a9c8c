// What a move costs depends on its address only modulo a burst and the bus's width: a whole burst
// more just turns the bank groups round. So the turns of a loop repeat after a few, and a node is
// timed once for each set of residues at which it occurs.

#include "mapper/cost/schedule_cost.h"

#include <boost/container_hash/hash.hpp>
#include <memory_resource>
#include <numeric>
#include <unordered_map>

#include "mapper/cost/dram_cost.h"
#include "mapper/cost/pipeline.h"
#include "mapper/isa/encoding.h"

namespace systole {
namespace {

class Timer {
 public:
  Timer(const LoopTree& tree, Int& work_left)
      : dma_(tree.hardware),
        tensors_(tree.tensors),
        period_(std::lcm(tree.hardware.dram.burst, Geometry(tree.hardware).bus_bytes)),
        dram_period_(dram_period(tree.hardware)),
        rule_{dma_, tree.buffering, tree.dma_shares_banks},
        work_left_(work_left) {}

  // `recurs` says that the node may be asked for again.
  Pipeline time(const LoopTree::Node& node, Shift at, bool recurs) {
    if ((work_left_ -= 3) < 0) return {};
    for (int i = 0; i < tensors_; ++i) at.bytes[i] = floor_mod(at.bytes[i], period_);
    if (!recurs || node.turns.empty()) return time_anew(node, at, recurs);
    const std::pair key{&node, at.bytes};
    if (const auto found = nodes_.find(key); found != nodes_.end()) return found->second;
    return nodes_[key] = time_anew(node, at, true);
  }

 private:
  template <typename Key, typename Value>
  using Memo = std::pmr::unordered_map<Key, Value, boost::hash<Key>>;

  Pipeline time_anew(const LoopTree::Node& node, Shift at, bool recurs) {
    Pipeline all;
    if (node.turns.empty()) {
      all = Pipeline(node.array_cycles, rule_);
      all.load_first({.command_bytes = node.computes * kComputeBytes});
    }
    for (std::size_t i = 0; i < node.turns.size(); ++i) {
      const bool again = i + 1 < node.turns.size() && node.turns[i + 1].node == node.turns[i].node;
      all += time(node.turns[i], at, recurs || again);
    }
    for (const auto* load : node.loads) {
      Traffic work = traffic(*load, at, recurs);
      if (load->move.is_load()) work.idle_port = work.cycles - work.accesses;
      all.load_first(work);
    }
    for (const auto* store : node.stores) all.store_last(traffic(*store, at, recurs));
    if (node.vector_work) all.store_last(*node.vector_work);
    return all;
  }

  Pipeline time(const LoopTree::Turns& turns, Shift at, bool recurs) {
    const auto& [node, count, first, step] = turns;
    at = at.plus(first);
    if (count == 1) return time(*node, at, recurs);
    Int common = period_;
    for (int i = 0; i < tensors_; ++i) common = std::gcd(common, step.bytes[i]);
    const Int cycle = std::min(period_ / common, count);
    Pipeline whole, rest;
    for (Int i = 0; i < cycle && work_left_ >= 0; ++i) {
      if (i == count % cycle) rest = whole;
      whole += time(*node, at.plus(step, i), recurs || cycle > 1);
    }
    whole = whole * (count / cycle);
    return whole += rest;
  }

  Traffic traffic(const LoopTree::ShiftedMove& shifted, const Shift& at, bool recurs) {
    const auto& [move, tensor] = shifted;
    const Int shift = tensor ? at.bytes[*tensor] : 0;
    if (!recurs) return traffic(move, shift);
    const auto [found, is_new] = moves_.try_emplace({&move, shift});
    if (is_new) found->second = traffic(move, shift);
    return found->second;
  }

  Traffic traffic(Move move, Int shift) {
    move.dram_address += shift;
    work_left_ -= 4 + residue_work(move, dram_period_) / 4;
    const auto [cycles, accesses, bytes] = dma_(move);
    return {cycles, accesses, move.is_store() ? 0 : bytes, move.is_store() ? bytes : 0, kMoveBytes};
  }

  DmaCost dma_;
  int tensors_;
  Int period_, dram_period_;
  StepRule rule_;
  Int& work_left_;
  std::pmr::monotonic_buffer_resource memory_;
  Memo<std::pair<const LoopTree::Node*, decltype(Shift::bytes)>, Pipeline> nodes_{&memory_};
  Memo<std::pair<const Move*, Int>, Traffic> moves_{&memory_};
};

}  // namespace

std::optional<Counters> schedule_cost(const LoopTree& tree, Int& work_left) {
  Timer timer(tree, work_left);
  Pipeline rounds = timer.time(*tree.root, {}, false);
  if (work_left < 0) return std::nullopt;
  rounds.load_first(tree.first_kernel);
  const StepTotals totals = rounds.totals();
  Counters counters = tree.counters;
  counters.cycles = totals.cycles;
  counters.dram_read_bytes = totals.read_bytes;
  counters.dram_write_bytes = totals.write_bytes;
  counters.command_bytes = totals.command_bytes;
  return counters;
}

}  // namespace systole
