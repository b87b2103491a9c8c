#pragma once

#include <set>

#include "mapper/lower/placed_layer.h"
#include "mapper/lower/vector/vector_pass.h"
#include "mapper/workload/layer.h"

namespace systole {

// Where a tensor's elements lie: the view goes from their index to the buffer's.
struct Place {
  Int buffer = 0;
  View view;
  bool operator==(const Place&) const = default;
};

// Some DRAM. Each element is written once, by the host before the run or by a pass.
struct Buffer {
  // The host puts the elements `from` of an input or a constant at `to`.
  struct Fill {
    NodeId node;
    View from, to;
  };

  Int elements = 0;
  Int coding = 0;  // in the plan's
  std::vector<Fill> fills{};
};

// A coding that some buffers share. A model's scale is to fit the numbers of `node`.
struct SharedCoding {
  Coding coding;
  NodeId node = -1;
  bool has_zero_point = false;  // it may then get one
};

// The part of a buffer that is a region of a program.
struct Window {
  Int buffer = 0;
  Range elements;
};

// What a pass with a layer has besides.
struct LayerPass {
  enum class Arithmetic {
    listed,  // a list's: on the array's own numbers, with the layer's ReLU, shift and clip
    exact,   // on floating-point numbers, or on whole ones that the array holds
    scaled   // on numbers that were scaled to fit
  };
  struct Operand {
    Window window;
    std::optional<Place> copy{};  // if a pass had to make one for the layer
  };

  PlacedLayer placed;
  NodeId product = 0;
  Arithmetic arithmetic = Arithmetic::listed;
  std::optional<Operand> input{}, weight{};  // nothing: the layer's own, or constant weights
  Finish finish{};                           // a `scaled` layer's clip is in the model's units
  std::optional<Expression> epilogue{};
  // The buffers, among the epilogue's operands, of the bias and of each channel's scale of sums.
  std::optional<Int> bias{}, scales{};
};

// One program, from DRAM to DRAM.
struct Pass {
  // It writes the numbers of `node`, or with `from` those that lie there.
  struct Result {
    NodeId node;
    Place to;
    std::optional<Place> from{};
  };

  std::variant<VectorPass, LayerPass> work;
  NodeId root = 0;  // whose numbers it makes or moves
  std::vector<Result> results{};
  Window output{};
  std::vector<Window> operands{};  // as the program numbers them
  std::vector<Int> reads{};        // all buffers that it, or a check of it, needs
  std::vector<NodeId> nodes{};     // those that it computes, in order
  Int floor_bytes =
      0;  // of the network's weights, inputs and outputs, those that it is first to move

  const LayerPass* layer() const { return std::get_if<LayerPass>(&work); }
  const Finish& finish() const {
    return std::visit([](const auto& each) -> const Finish& { return each.finish; }, work);
  }
};

// A workload as passes, and where its tensors lie between them.
struct Plan {
  Workload workload;
  std::vector<Pass> passes{};
  std::vector<Buffer> buffers{};
  std::vector<SharedCoding> codings{};
  std::vector<bool> offline{};                 // for each node
  std::vector<std::optional<Place>> places{};  // of each node that a pass or the host writes
  std::vector<std::optional<Place>>
      outputs{};  // for each of the graph's; nothing: a constant, or a gap
  // In a list of layers on an integer array, what an element of 1 stands for.
  double unit = 1;

  const Coding& coding_of(Int buffer) const { return codings[buffers[buffer].coding].coding; }
  const Layer& layer_of(NodeId product) const {
    return workload.layers[workload.graph[product].as<node::Product>()->layer];
  }
};

// Cuts a rewritten workload into passes. The layers named in `bare` need no more room in the
// scratchpad than they would alone.
Plan plan_of(Workload workload, const Hardware& hardware, const std::set<std::string>& bare = {});

}  // namespace systole
