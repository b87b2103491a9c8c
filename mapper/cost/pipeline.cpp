#include "mapper/cost/pipeline.h"

#include <numeric>

#include "mapper/isa/encoding.h"

namespace systole {

StepTotals StepRule::operator()(Int array_cycles, const Traffic& traffic) const {
  if (array_cycles == 0 && traffic.command_bytes == 0) return {};
  const std::size_t size = traffic.command_bytes / std::gcd(kMoveBytes, kComputeBytes);
  if (size >= fetches.size()) fetches.resize(size + 1);
  DmaCost::Cost& fetch = fetches[size];
  if (fetch.cycles == 0) fetch = dma.fetch(kHeaderBytes + traffic.command_bytes);
  if (dma_shares_banks) add_count(array_cycles, traffic.accesses);
  const Int exposed = std::max<Int>(traffic.background - traffic.idle_port, 0);
  return {std::max(array_cycles, count_sum(fetch.cycles + exposed, traffic.cycles)),
          fetch.dram_bytes + traffic.read_bytes, traffic.write_bytes, fetch.dram_bytes};
}

Pipeline::Pipeline(Int array_cycles, const StepRule& rule) : rule_(&rule) {
  if (rule.buffering == Buffering::single) {
    inner_steps_ = rule(array_cycles, {});
  } else {
    first_.array = last_.array = array_cycles;
  }
}

// With a single buffer nothing overlaps: a store and the next load are a step of their own.
StepTotals Pipeline::seam(const Pipeline& next) const {
  const StepRule& step = *rule_;
  if (step.buffering == Buffering::single) return step(0, last_.outer + next.first_.outer);
  StepTotals steps;
  if (!one_round_) steps = step(last_.array, last_.inner + next.first_.outer);
  if (!next.one_round_) steps.add(step(next.first_.array, last_.outer + next.first_.inner));
  return steps;
}

Pipeline& Pipeline::operator+=(const Pipeline& next) {
  if (!next.rule_) return *this;
  if (!rule_) return *this = next;
  inner_steps_.add(seam(next));
  inner_steps_.add(next.inner_steps_);
  if (one_round_) first_.inner = next.first_.outer;
  const Traffic store = last_.outer;
  last_ = next.last_;
  if (next.one_round_) last_.inner = store;
  one_round_ = false;
  return *this;
}

// From the third copy on, each adds the same.
Pipeline Pipeline::operator*(Int times) const {
  if (times < 2 || !rule_) return times == 1 ? *this : Pipeline();
  Pipeline result = *this;
  result += *this;
  if (times == 2) return result;
  result.inner_steps_.add(result.seam(*this), times - 2);
  result.inner_steps_.add(inner_steps_, times - 2);
  return result;
}

StepTotals Pipeline::totals() const {
  const Pipeline margin = Pipeline(0, *rule_) * 2;
  Pipeline whole = margin;
  whole += *this;
  whole += margin;
  return whole.inner_steps_;
}

}  // namespace systole
