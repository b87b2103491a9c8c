#include "mapper/plan/vector_passes.h"

#include <stdexcept>
#include <utility>

#include "mapper/plan/loops.h"
#include "mapper/workload/view_algebra.h"

namespace systole {
namespace {

// The same place for each element that a reduction combines.
View over_run(View view, Int run) {
  view.extents.push_back(run);
  view.strides.push_back(0);
  return view;
}

Range hull(Range some, Range more) {
  return some.empty() ? more
                      : Range{std::min(some.begin, more.begin), std::max(some.end, more.end)};
}

// Turns a draft's views into loops.
class PartMaker {
 public:
  PartMaker(Planning& planning, ExpressionDraft& draft, const Pass::Result& result)
      : planning_(planning), draft_(draft), result_(result) {}

  // Afterwards, each leaf has its buffer.
  VectorPass::Part run() && {
    find_loops();
    PerStream<bool> constants{}, small{};
    std::size_t main = 0;
    for (std::size_t tensor = 1; tensor <= draft_.leaves.size(); ++tensor) {
      constants[tensor] = leaf(tensor).constant.has_value();
      small[tensor] =
          elements(tensor) * kSmallShare * planning_.lanes <= result_.to.view.size() * draft_.run;
      if (draft_.run > 1 && !leaf(tensor).reduced)
        part_.expression.leaves[tensor - 1].section = Section::closing;
      if (leaf(tensor).reduced && !constants[tensor] &&
          (main == 0 || elements(tensor) > elements(main)))
        main = tensor;
    }
    order_loops(part_.loops, part_.offsets, main, constants);
    // Repeating a leaf takes a pass, which pays only if this one goes over it many times.
    std::optional<std::size_t> wider = loop_to_widen(part_.loops, small, planning_.lanes);
    const Int size = result_.to.view.size() * draft_.run;
    if (wider && (result_.from || size < kFewestRepeats * std::max(part_.loops[*wider].count *
                                                                       part_.loops.back().count,
                                                                   kShortPass)))
      wider.reset();
    if (wider) std::rotate(&part_.loops[*wider], &part_.loops[*wider + 1], &part_.loops.back());
    for (std::size_t tensor = 1; tensor <= draft_.leaves.size(); ++tensor) {
      const bool widens =
          wider && part_.loops.rbegin()[1].strides[tensor] !=
                       part_.loops.back().count * part_.loops.back().strides[tensor];
      if (widens || constants[tensor]) lay_out_anew(tensor, widens);
    }
    merge_loops(part_.loops);
    hoist_leaves(part_.loops, part_.expression);
    return std::move(part_);
  }

 private:
  static constexpr Int kSmallShare = 2, kFewestRepeats = 16, kShortPass = 256;

  ExpressionDraft::Leaf& leaf(std::size_t tensor) { return draft_.leaves[tensor - 1]; }
  Int elements(std::size_t tensor) const { return visited(part_.loops, tensor, 0).size(); }

  Place gathered(const ExpressionDraft::Leaf& from, const View& view) {
    const View dense = identity(view.size());
    if (from.constant) return {planning_.add_constant(*from.constant, view), dense};
    return copy_of(planning_, result_.node, {from.place.buffer, view}, dense,
                   planning_.plan.buffers[from.place.buffer].coding);
  }

  // A leaf that cuts the index at other places than those before it gets a dense copy.
  void find_loops() {
    const Int run = draft_.run;
    std::vector views{View{{result_.to.view.size(), run}, {0, 1}}, over_run(result_.to.view, run)};
    for (ExpressionDraft::Leaf& each : draft_.leaves) {
      const auto over_all = [&] {
        return each.reduced ? each.place.view : over_run(each.place.view, run);
      };
      views.push_back(over_all());
      if (common_extents(views)) continue;
      each = {gathered(each, each.place.view), {}, each.reduced};
      views.back() = over_all();
    }
    const Dims extents = common_extents(views).value();
    for (const Int count : extents) part_.loops.push_back({count});
    for (std::size_t index = 0; index < views.size(); ++index) {
      const View view = reshaped(views[index], extents).value();
      if (index > 0) part_.offsets[index - 1] = view.offset;
      for (std::size_t loop = 0; loop < extents.size(); ++loop) {
        if (index == 0) part_.loops[loop].inner = view.strides[loop] != 0;
        if (index > 0) part_.loops[loop].strides[index - 1] = view.strides[loop];
      }
    }
  }

  // Gives a leaf a buffer in the order of the loops. If it `widens`, that repeats it along the last
  // two.
  void lay_out_anew(std::size_t tensor, bool widens) {
    View view{{}, {}, std::exchange(part_.offsets[tensor], 0)};
    for (std::size_t index = part_.loops.size(); index-- > 0;) {
      Int& stride = part_.loops[index].strides[tensor];
      if (stride == 0 && !(widens && index + 2 >= part_.loops.size())) continue;
      view.strides.insert(view.strides.begin(), std::exchange(stride, view.size()));
      view.extents.insert(view.extents.begin(), part_.loops[index].count);
    }
    leaf(tensor) = {gathered(leaf(tensor), view), {}, leaf(tensor).reduced};
  }

  Planning& planning_;
  ExpressionDraft& draft_;
  const Pass::Result& result_;
  VectorPass::Part part_{draft_.expression, {}};
};

}  // namespace

bool VectorPassMaker::add(ExpressionDraft draft, const Pass::Result& result) {
  if (draft.leaves.size() > kMaxLeaves) return false;
  for (const ExpressionDraft::Leaf& leaf : draft.leaves) {
    if (!leaf.constant) pass_.reads.push_back(leaf.place.buffer);
  }
  draft.expression.result = planning_.plan.coding_of(result.to.buffer);
  VectorPass::Part part = PartMaker(planning_, draft, result).run();
  for (const Carry carry : {Carry::none, Carry::first, Carry::later}) {
    if (carry != Carry::none && draft.run == 1) break;
    if (!compile(part.expression, {part.is_across(), planning_.lanes, carry})) return false;
  }
  for (std::size_t leaf = 0; leaf < draft.leaves.size(); ++leaf) {
    const Range elements = reach(visited(part.loops, 1 + leaf, part.offsets[1 + leaf]));
    part.operands.push_back(operand_for(draft.leaves[leaf].place.buffer, elements));
  }
  std::get<VectorPass>(pass_.work).parts.push_back(std::move(part));
  pass_.output = {result.to.buffer, hull(pass_.output.elements, reach(result.to.view))};
  pass_.results.push_back(result);
  pass_.nodes.insert(pass_.nodes.end(), draft.nodes.begin(), draft.nodes.end());
  return true;
}

void VectorPassMaker::add_copy(NodeId node, const Place& from, const Place& to) {
  ExpressionDraft draft(planning_);
  draft.leaf({from});
  if (!add(std::move(draft), {node, to, from})) throw std::logic_error("a copy has no kernel");
}

Int VectorPassMaker::operand_for(Int buffer, Range elements) {
  const auto [found, is_new] = operands_.try_emplace(buffer, std::ssize(pass_.operands));
  if (is_new) {
    pass_.operands.push_back({buffer, {}});
    pass_.reads.push_back(buffer);
  }
  Range& all = pass_.operands[found->second].elements;
  all = hull(all, elements);
  return found->second;
}

void VectorPassMaker::finish() && {
  auto& work = std::get<VectorPass>(pass_.work);
  if (work.parts.empty()) return;
  pass_.output = planning_.window(pass_.output.buffer, pass_.output.elements);
  work.output_elements = pass_.output.elements.size();
  work.finish = finish_for(planning_.plan.coding_of(pass_.output.buffer), planning_.hardware);
  for (Window& window : pass_.operands) {
    window = planning_.window(window.buffer, window.elements);
    work.operands.push_back(
        {window.elements.size(), planning_.plan.coding_of(window.buffer).format});
  }
  for (VectorPass::Part& part : work.parts) {
    part.offsets[0] -= pass_.output.elements.begin;
    for (int tensor = 1; const Int operand : part.operands)
      part.offsets[tensor++] -= pass_.operands[operand].elements.begin;
  }
  planning_.plan.passes.push_back(std::move(pass_));
}

Place copy_of(Planning& planning, NodeId node, const Place& from, const View& layout, Int coding) {
  Place to{planning.add_buffer(layout.size(), coding), layout};
  VectorPassMaker maker(planning, node);
  maker.add_copy(node, from, to);
  std::move(maker).finish();
  return to;
}

// An integer array's store passes the bits of an fp32 on as those of an int32.
Finish finish_for(const Coding& coding, const Hardware& hardware) {
  const bool as_bits = is_integer(hardware.array.format) && !is_integer(coding.format);
  return {.format = as_bits ? Format::int32 : coding.format,
          .rounding = is_integer(hardware.array.format) ? Rounding::nearest_even
                                                        : hardware.output.rounding};
}

}  // namespace systole
