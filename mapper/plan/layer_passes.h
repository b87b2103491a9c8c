#pragma once

#include "mapper/plan/draft.h"

namespace systole {

// Adds the pass of the layer that `root` starts from, after any copies that its operands need.
// The result goes to `home` if the layer can write there, and otherwise to a new buffer. Returns
// that place, or nothing if the draft's nodes are more than one pass can do.
std::optional<Place> add_layer_pass(Planning& planning, ExpressionDraft& draft, NodeId root,
                                    const std::optional<Place>& home);

}  // namespace systole
