#pragma once

#include "sim/run/results.h"

namespace systole {

// A row for each pass of a plan, with a name of its own but no figures yet. A layer's pass has the
// layer's name. Any other is named for its operator, with /1, /2 and so on for all but the last.
std::vector<LayerResult> rows_of(const std::shared_ptr<const Plan>& plan, const Hardware& hardware);

// For each node, the operator whose first output it is.
std::vector<const Operator*> operators_by_output(const Graph& graph);

// The name under which a row's output is saved: in a list, that of the last entry in its pass. What
// lies inside an operator, and a copy, is no one's output.
std::optional<std::string> output_name(const Pass& pass, const Layer& layer,
                                       std::span<const Operator* const> givers, bool is_model);

// That of an operator's first output, if it is known.
Shape shape_of(const Operator* giver, const Shape& otherwise);

}  // namespace systole
