#include "sim/run/model_reference.h"

#include <cmath>
#include <map>

#include "sim/golden/evaluate.h"

namespace systole {

ModelReference model_reference(const Workload& workload, const HostNumbers& host, bool check,
                               const std::function<void()>& on_node) {
  const Graph& graph = workload.graph;
  ModelReference reference{std::vector<Spread>(graph.nodes.size()),
                           std::vector<Numbers>(graph.outputs.size())};
  std::multimap<NodeId, Numbers*> wanted;
  for (std::size_t i = 0; i < graph.outputs.size(); ++i) {
    if (graph.outputs[i].node) wanted.emplace(*graph.outputs[i].node, &reference.outputs[i]);
  }
  const auto visit = [&](NodeId id, const Numbers& numbers) {
    on_node();
    reference.spreads[id] = Spread::of(numbers);
    for (auto [each, end] = wanted.equal_range(id); each != end; ++each) *each->second = numbers;
  };
  reference.failure = evaluate_graph(workload, std::cref(host), visit, check);
  return reference;
}

void ErrorSum::add(const Numbers& reference, const Numbers& actual) {
  any_ = true;
  for (std::size_t i = 0; i < reference.size(); ++i) {
    if (!std::isfinite(reference[i])) continue;
    const double error = std::isnan(actual[i]) ? INFINITY : std::abs(actual[i] - reference[i]);
    signal_ += reference[i] * reference[i];
    noise_ += error * error;
    largest_ = std::max(largest_, error);
  }
}

std::optional<Accuracy> ErrorSum::accuracy() const {
  if (!any_) return std::nullopt;
  return Accuracy{noise_ == 0 ? INFINITY : 10 * std::log10(signal_ / noise_), largest_};
}

}  // namespace systole
