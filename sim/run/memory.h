#pragma once

#include "mapper/plan/plan.h"
#include "sim/run/host.h"

namespace systole {

// A plan's buffers between its passes. Each is made when it is first used, with what the host puts
// in it.
class Memory {
 public:
  // Keeps references. There is a coding for each of the plan's.
  Memory(const Plan& plan, const HostNumbers& host, std::vector<Coding> codings);

  const std::vector<Coding>& codings() const { return codings_; }
  const Coding& coding_of(Int buffer) const { return codings_[plan_.buffers[buffer].coding]; }

  Tensor read(const Window& window);
  // Takes a pass's results from its output's window. Throws InputError if the buffer cannot hold
  // them.
  void write(const Pass& pass, Tensor output);
  void release(Int buffer) { buffers_[buffer].reset(); }

  // The elements at a place, less their zero point.
  Numbers elements(const Place& place);
  // Those of a node that has a place, or is a view of one; with `view`, only those that it picks.
  Numbers elements(NodeId id, const View* view = nullptr);

 private:
  Tensor& buffer(Int index);

  const Plan& plan_;
  const HostNumbers& host_;
  std::vector<Coding> codings_;
  std::vector<std::optional<Tensor>> buffers_;
};

// Those elements of a tensor, in that order.
Tensor gathered(const Tensor& tensor, const View& view);
void scatter(const Tensor& elements, const View& view, Tensor& tensor);

// The elements that stand for some numbers. Those of a scaled coding are rounded and limited. For
// another, this throws InputError if the format cannot hold a finite number.
Tensor encoded(Numbers numbers, const Coding& coding);

// Throws InputError if a number is too large to have come through fp32 unchanged.
void require_exact_in_lanes(const Numbers& whole);

// The same bytes as elements of another format, which is as wide.
Tensor same_bits(const Tensor& tensor, Format format);

// A result of a pass, from its output's window, in the format that its elements have.
Tensor result_of(const Pass& pass, const Place& to, const Tensor& output, const Coding& coding);

}  // namespace systole
