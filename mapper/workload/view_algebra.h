#pragma once

#include <optional>

#include "mapper/workload/view.h"

// A view is a function from a flat index to a place. These combine such functions, and give nothing
// where no view can express the result.
namespace systole {

inline View identity(Int size) { return {{size}, {1}}; }

// The same function with as few axes as can be.
View simplified(const View& view);

// Index i goes to outer(inner(i)). It never fails if either is an identity.
std::optional<View> compose(const View& outer, const View& inner);

// Only of a view that permutes the axes of a tensor of its own size.
std::optional<View> inverse(const View& view);

// The same function, with these extents.
std::optional<View> reshaped(const View& view, const Dims& extents);

// The fewest extents to which all these views, which are of one size, can be reshaped.
std::optional<Dims> common_extents(std::span<const View> views);

// From the least place to past the greatest.
Range reach(const View& view);

// Whether all strides are positive, and each passes all that the lesser ones reach.
bool is_orderly(const View& view);

Int place_of(const View& view, Int index);

}  // namespace systole
