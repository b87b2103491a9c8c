#pragma once

#include "sim/io/onnx/expand/term.h"

// What moves a term's elements, or combines them along axes. Axes count from 0.
namespace systole::expand {

Dims axes_between(Int first, Int end);

// Constants: 0 to count - 1, and a matrix of each element's column minus its row.
Term counting(Int count);
Term column_offsets(Int rows, Int columns);

Term permuted(const Term& x, const Dims& order);
Term sliced(const Term& x, Int axis, Int first, Int count);
Term concatenated(const Terms& parts, Int axis);
Term padded(const Term& x, const Dims& before, const Dims& after, const Term& fill);

// With axes of size 1 behind or in front, up to `rank`.
Term with_axes_behind(const Term& x, Int rank);
Term with_axes_in_front(const Term& x, Int rank);

// A constant whose numbers are known and all equal becomes that one; others learn their range.
Term simplified(const Term& x);

// These keep the axes, with size 1.
Term reduced(Function function, const Term& x, const Dims& axes);
inline Term sum(const Term& x, const Dims& axes) { return reduced(Function::add, x, axes); }
inline Term largest(const Term& x, const Dims& axes) { return reduced(Function::maximum, x, axes); }
Term mean(const Term& x, const Dims& axes);

Term over_last_axis(Function function, const Term& x);  // which goes

// From [batch, channel, input...] to [batch, channel, output..., tap]. Cells outside are `fill`.
Term windows(const Term& x, const std::vector<ConvAxis>& axes, const Dims& outputs,
             const Term& fill);

}  // namespace systole::expand
