#pragma once

#include "sim/run/results.h"

namespace systole {

// A row for each pass of a plan, with a name of its own but no figures yet. A layer's pass has the
// layer's name. Any other is named for its operator, with /1, /2 and so on for all but the last.
std::vector<LayerResult> rows_of(const std::shared_ptr<const Plan>& plan, const Hardware& hardware);

// For each node, the operator whose first output it is.
std::vector<const Operator*> operators_by_output(const Graph& graph);

}  // namespace systole
