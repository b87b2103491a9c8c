#pragma once

#include "sim/io/onnx/expand/expansion.h"

namespace systole::expand {

// Shapes a scale or zero point of several elements so that it broadcasts with its tensor.
using Align = std::function<Term(const Term&)>;
Align along_axis(Int axis, Int rank);  // for a list

// An input's integers, with the inputs that hold its zero point, which may be absent, and its
// scale.
Quantized quantized_input(const Use& use, std::size_t input, std::size_t zero,
                          std::optional<std::size_t> scale, const Align& align);

// The type to which the zero point at this input quantises. Throws Refusal if it is no integer.
Type quantized_type(const Use& use, std::size_t zero);

Result quantize(const Term& x, const Term& scale, const Term& zero, Type type);

}  // namespace systole::expand
