#pragma once

#include "mapper/plan/plan.h"

// A model on an integer array: the scales that make its numbers fit.
namespace systole {

// What a node's finite numbers were, in a run of the reference.
struct Spread {
  double least = 0, most = 0;  // 0 lies between them
  bool whole = true;

  static Spread of(std::span<const double> numbers);
  double peak() const { return std::max(-least, most); }
};

// The plan's codings with scales, and for int8 zero points, under which each buffer holds its
// numbers and no accumulator overflows. Whole numbers that fit keep a scale of 1.
std::vector<Coding> fitted_codings(const Plan& plan, std::span<const Spread> spreads,
                                   Format format);

// The least scale of a layer's constant weights that keeps its sums within the accumulators.
double least_weight_scale(const Plan& plan, const LayerPass& layer, std::span<const Spread> spreads,
                          double input_scale);

// A layer's sums stand for their own value shifted right, times a scale.
struct SumScale {
  int shift = 0;
  double scale = 1;
};

// The same commands, with the constants that those codings need.
Pass with_scales(Pass pass, const Plan& plan, std::span<const Coding> codings, SumScale sums);

}  // namespace systole
