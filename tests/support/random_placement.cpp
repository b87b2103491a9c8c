#include "tests/support/random_placement.h"

namespace systole {
namespace {

// The dimensions from `fixed` on stay innermost.
Storage random_storage(RandomCase& random, const LayerDims& dims, Int fixed) {
  if (random.one_in(3)) return Storage::dense(dims);
  std::array order{0, 1, 2, 3, 4, 5};
  for (Int swaps = random.between(-2, 2); swaps > 0; --swaps) {
    std::swap(order[random.between(0, fixed - 1)], order[random.between(0, fixed - 1)]);
  }
  Storage storage{.offset = random.one_in(2) ? 0 : random.between(0, 64), .elements = 1};
  for (auto dim = order.rbegin(); dim != order.rend(); ++dim) {
    storage.strides[*dim] = storage.elements;
    storage.elements *= dims[*dim];
    if (random.one_in(4)) storage.elements += random.pick(std::array{1, 5, 32, 64});
  }
  storage.elements += storage.offset;
  return storage;
}

Epilogue::Operand random_operand(RandomCase& random, const PlacedLayer& layer, Format format) {
  LayerDims dims = dims_of(layer.conv, Region::output);
  if (random.one_in(4)) return {layer.output, format};
  const bool packed = random.one_in(2), repeats = random.one_in(3);
  for (int axis = 0; axis < kAxes; ++axis) {
    if (packed || (repeats && random.one_in(2))) dims[layer.dim_of_axis(axis)] = 1;
  }
  Storage storage = packed ? Storage::dense(dims) : random_storage(random, dims, 5);
  for (std::size_t dim = 0; dim < dims.size(); ++dim) storage.strides[dim] *= dims[dim] > 1;
  return {storage, packed || random.one_in(3) ? Format::fp32 : format, packed};
}

}  // namespace

PlacedLayer random_placement(RandomCase& random, const Convolution& conv,
                             const Hardware& hardware) {
  PlacedLayer layer(conv);
  layer.input = random_storage(random, dims_of(conv, Region::input), 6);
  layer.output = random_storage(random, dims_of(conv, Region::output), 5);
  if (conv.matmul || random.one_in(4)) {
    layer.weight = random_storage(random, dims_of(conv, Region::weight), 6);
    layer.packed_weights = false;
  }
  if (random.one_in(3)) return layer;

  layer.conv.bias = false;
  Epilogue& epilogue = layer.epilogue.emplace();
  Expression expression;
  expression.result = expression.sums = {sum_format(hardware.array.format)};
  int last = expression.add({Expression::Term::Kind::sum});
  for (int leaf = 0, count = random.between(0, 3); leaf < count; ++leaf) {
    const Epilogue::Operand& operand =
        epilogue.operands.emplace_back(random_operand(random, layer, hardware.array.format));
    expression.leaves.push_back(
        {{operand.format}, operand.packed ? Section::opening : Section::body});
    last = expression.apply(Function::add, last,
                            expression.add({.kind = Expression::Term::Kind::leaf, .leaf = leaf}));
  }
  if (random.one_in(2)) expression.apply(Function::tanh, last);
  epilogue.kernel = compile(expression).value();
  return layer;
}

}  // namespace systole
