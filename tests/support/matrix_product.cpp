#include "tests/support/matrix_product.h"

#include <random>

namespace systole {
namespace {

Transfer whole(Region region, Int elements, Int address) {
  Transfer transfer;
  transfer.region = region;
  transfer.dims = {{elements, 1}};
  transfer.address = address;
  return transfer;
}

}  // namespace

MatrixProduct::MatrixProduct(const ArrayConfig& array, Int m, Int k, Int n)
    : operands{Tensor(array.format, {m, k}), Tensor(array.format, {k, n}), {}} {
  hardware.array = array;
  hardware.dram.bandwidth = {Int{1} << 40, 1};

  ComputeAxis& rows = command.axes.back();
  rows.positions = rows.input.extent = rows.output.extent = m;
  command.channels = k;
  command.filters = n;
  command.output = {0, n, n};
  command.input = {m * n * kSumBytes, k, k};
  command.weight_address = command.input.address + m * k * bytes_of(array.format);

  program.region_elements = {m * k, k * n, 0, m * n};
  program.scratchpad_bytes = command.weight_address + k * n * bytes_of(array.format);
  hardware.scratchpad.bytes = program.scratchpad_bytes;
  program.finish.format = sum_format(array.format);
  set_rounds({{command}});
}

void MatrixProduct::randomize(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const Format format = hardware.array.format;
  const Int max = is_integer(format) ? max_integer(format) : 0;
  for (Tensor* tensor : {&operands.input, &operands.weight}) {
    std::vector<double> values(tensor->size());
    for (double& value : values) {
      value = is_integer(format) ? std::uniform_int_distribution<Int>(-max - 1, max)(random)
                                 : std::normal_distribution<>()(random);
    }
    tensor->write(0, values);
  }
}

void MatrixProduct::set_rounds(const std::vector<std::vector<Compute>>& rounds) {
  const auto transfer = [&](Region region, Int address) {
    return whole(region, program.elements(region), address);
  };
  std::vector<Step> steps{{{transfer(Region::input, command.input.address),
                            transfer(Region::weight, command.weight_address)},
                           {}}};
  for (const std::vector<Compute>& computes : rounds) steps.push_back({{}, computes});
  steps.push_back({{transfer(Region::output, command.output.address)}, {}});
  program.set_steps(std::move(steps));
}

}  // namespace systole
