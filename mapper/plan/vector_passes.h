#pragma once

#include <map>

#include "mapper/plan/draft.h"

namespace systole {

// Makes one vector pass, part by part. Any passes that its leaves need come before it.
class VectorPassMaker {
 public:
  // Keeps a reference.
  VectorPassMaker(Planning& planning, NodeId root)
      : planning_(planning), pass_{VectorPass{}, root} {}

  // Returns false if no kernel holds the expression.
  [[nodiscard]] bool add(ExpressionDraft draft, const Pass::Result& result);
  void add_copy(NodeId node, const Place& from, const Place& to);
  // Adds the pass to the plan, if it has parts.
  void finish() &&;

 private:
  Int operand_for(Int buffer, Range elements);

  Planning& planning_;
  Pass pass_;
  std::map<Int, Int> operands_;  // by buffer
};

// Adds a pass that copies a tensor to a new buffer with that layout.
Place copy_of(Planning& planning, NodeId node, const Place& from, const View& layout, Int coding);

// How a store leaves its sums for a buffer of that coding.
Finish finish_for(const Coding& coding, const Hardware& hardware);

}  // namespace systole
