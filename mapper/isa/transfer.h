#pragma once

#include <boost/container/static_vector.hpp>
#include <optional>

#include "mapper/workload/integer.h"
#include "mapper/workload/names.h"

namespace systole {

// The tensors in DRAM: four of a layer, and any number of further operands.
enum class Region { input, weight, bias, output, operand };
constexpr auto names(Region) { return name_list("input", "weight", "bias", "output", "operand"); }
constexpr Int kLayerRegions = 4;

// Moves a box of a tensor in DRAM to or from a tile of the scratchpad.
//
//   for each index of the box, outermost dimension first, as i counts from 0:
//     element = offset + sum of index * stride
//     place = sum of index * pitch
//     load:   scratchpad[address][place] = region[element]
//     store:  output[element] = finish(scratchpad[address][place] + scratchpad[bias][i % count])
struct Transfer {
  struct Dim {
    Int extent = 1;
    Int stride = 1;  // elements of the tensor
    Int pitch = 0;   // elements of the tile; 0: just past what lies inside this dimension
    bool operator==(const Dim&) const = default;
  };
  using Dims = boost::container::static_vector<Dim, 6>;
  struct Bias {
    Int address = 0;
    Int count = 1;
    bool operator==(const Bias&) const = default;
  };

  Region region = Region::input;  // output: a store; the others: a load
  Int offset = 0;                 // elements
  Dims dims;
  Int address = 0;           // bytes
  bool packed = false;       // a constant's box is packed offline into one run of its own
  std::optional<Bias> bias;  // stores only
  bool zeros = false;  // in the region `output`: it only empties the tile's sums, and uses no DRAM
  Int operand = 0;     // in the region `operand`: which of the program's

  // Numbers all tensors: the layer's four, and then the further operands.
  Int tensor() const {
    return static_cast<Int>(region) + (region == Region::operand ? operand : 0);
  }
  bool is_store() const { return region == Region::output && !zeros; }
  Int elements() const;
  Dims pitched_dims() const;  // with no pitch left at 0
  Int span() const;           // the elements from the tile's address to its last one
  // The elements in each of the box's runs of consecutive elements of the tensor.
  Int run_elements() const;

  // Calls visit(element) with the start of each run, in order.
  template <typename Visit>
  void for_each_run(Visit visit) const {
    const Int run = run_elements();
    std::size_t outer_dims = dims.size();
    for (Int inner = 1; inner < run;) inner *= dims[--outer_dims].extent;
    visit_runs(0, outer_dims, offset, visit);
  }

  bool operator==(const Transfer&) const = default;

 private:
  template <typename Visit>
  void visit_runs(std::size_t dim, std::size_t outer_dims, Int element, Visit& visit) const {
    if (dim == outer_dims) return visit(element);
    for (Int i = 0; i < dims[dim].extent; ++i) {
      visit_runs(dim + 1, outer_dims, element + i * dims[dim].stride, visit);
    }
  }
};

}  // namespace systole
