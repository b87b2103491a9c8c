#pragma once

#include "mapper/workload/graph.h"
#include "sim/io/onnx/number_type.h"

namespace systole::expand {

// Nothing for numbers that need not be whole.
using Whole = std::optional<WholeRange>;

Whole range_of(onnx_import::Type type);
Whole range_of(std::span<const double> numbers);

// Of a function's result, from those of its arguments.
Whole range_of(Function function, const std::vector<Whole>& arguments);
Whole range_of_either(Whole a, Whole b);
Whole range_of_sum(Whole term, Int terms);

}  // namespace systole::expand
