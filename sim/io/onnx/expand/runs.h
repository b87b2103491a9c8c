#pragma once

#include <map>

#include "sim/io/onnx/expand/term.h"

// Lists of indices along an axis, as few strided views.
namespace systole::expand {

// Says where each cell of an axis comes from.
struct Listing {
  std::vector<Dims> sources;  // one list for each cell that it reads
  Dims groups{};              // cells of different groups share no run; empty if all may
};

// Some of the cells, and what they read, as views of the axis alone.
struct Run {
  Int group;
  View place;
  std::vector<View> sources;
};

// They cover each cell once. Throws Refusal if the indices are too irregular.
std::vector<Run> runs_of(const Listing& listing);

// Throws Refusal for more indices than may be listed.
void require_listable(Int count);

// All of a tensor, but for some axes, of which it has the given views.
View view_along(const Dims& shape, const std::map<Int, View>& axes);

// Along each of these axes, the cells of the listing's one source.
Term taken(const Term& x, const std::map<Int, Listing>& axes);
inline Term taken(const Term& x, Int axis, Dims indices) {
  return taken(x, {{axis, Listing{{std::move(indices)}}}});
}

}  // namespace systole::expand
