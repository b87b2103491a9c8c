#include "sim/run/memory.h"

#include <cmath>
#include <cstring>

#include "mapper/workload/error.h"
#include "mapper/workload/view_algebra.h"

namespace systole {
namespace {

// Calls copy(place in the tensor, place among the view's elements, bytes), in bytes.
template <typename Copy>
void for_each_run(const View& view, Int width, Copy copy) {
  const auto visit = [&](auto known_width) {
    simplified(view).for_each_row([&, next = Int{0}](Int first, Int stride, Int count) mutable {
      if (stride == 1) copy(first * width, next * width, count * width);
      for (Int i = 0; stride != 1 && i < count; ++i)
        copy((first + i * stride) * width, (next + i) * width, known_width());
      next += count;
    });
  };
  if (width == 1) return visit(std::integral_constant<Int, 1>());
  width == 2 ? visit(std::integral_constant<Int, 2>()) : visit(std::integral_constant<Int, 4>());
}

View inside(const Window& window, View view) {
  view.offset -= window.elements.begin;
  return view;
}

}  // namespace

Tensor gathered(const Tensor& tensor, const View& view) {
  Tensor result(tensor.format(), {view.size()});
  for_each_run(
      view, bytes_of(tensor.format()),
      [to = result.bytes().data(), from = tensor.bytes().data()](Int place, Int index, Int bytes) {
        std::memcpy(to + index, from + place, bytes);
      });
  return result;
}

void scatter(const Tensor& elements, const View& view, Tensor& tensor) {
  for_each_run(
      view, bytes_of(tensor.format()),
      [to = tensor.bytes().data(), from = elements.bytes().data()](
          Int place, Int index, Int bytes) { std::memcpy(to + place, from + index, bytes); });
}

Tensor encoded(Numbers numbers, const Coding& coding) {
  const double most = max_integer(coding.format);
  for (double& number : numbers) {
    if (!is_integer(coding.format)) break;
    number = number / coding.scale + coding.zero;
    if (coding.scaled || std::isinf(number))
      number = std::isnan(number) ? coding.zero : std::clamp(std::rint(number), -1 - most, most);
  }
  return {coding.format, {std::ssize(numbers)}, numbers};
}

Tensor result_of(const Pass& pass, const Place& to, const Tensor& output, const Coding& coding) {
  Tensor elements = gathered(output, inside(pass.output, to.view));
  // An integer array stores the bits of floats.
  return is_integer(elements.format()) == is_integer(coding.format)
             ? std::move(elements)
             : same_bits(elements, coding.format);
}

void require_exact_in_lanes(const Numbers& whole) {
  const auto large =
      std::ranges::find_if(whole, [](double each) { return std::abs(each) > 0x1p24; });
  if (large == whole.end()) return;
  throw InputError("it has {:.0f}, and the vector unit keeps whole numbers exact only up to 2^24",
                   *large);
}

Tensor same_bits(const Tensor& tensor, Format format) {
  Tensor same(format, tensor.shape());
  std::ranges::copy(tensor.bytes(), same.bytes().begin());
  return same;
}

Memory::Memory(const Plan& plan, const HostNumbers& host, std::vector<Coding> codings)
    : plan_(plan), host_(host), codings_(std::move(codings)), buffers_(plan.buffers.size()) {}

Tensor& Memory::buffer(Int index) {
  if (buffers_[index]) return *buffers_[index];
  Tensor made(coding_of(index).format, {plan_.buffers[index].elements});
  for (const auto& [node, from, to] : plan_.buffers[index].fills) {
    try {
      Numbers numbers = from.gather(host_(node));
      if (plan_.workload.graph[node].whole && !plan_.offline[node]) require_exact_in_lanes(numbers);
      scatter(encoded(std::move(numbers), coding_of(index)), to, made);
    } catch (const InputError& error) {
      const auto* input = plan_.workload.graph[node].as<node::Input>();
      throw InputError("{}: {}", input ? "the input '" + input->name + "'" : "a constant",
                       error.what());
    }
  }
  return buffers_[index].emplace(std::move(made));
}

Tensor Memory::read(const Window& window) {
  return gathered(buffer(window.buffer), {{window.elements.size()}, {1}, window.elements.begin});
}

void Memory::write(const Pass& pass, Tensor output) {
  const auto& [index, elements] = pass.output;
  const Format format = coding_of(index).format;
  if (output.format() == format &&
      pass.results[0].to.view.size() == plan_.buffers[index].elements) {
    buffers_[index] = std::move(output);
    return;
  }
  for (const Pass::Result& result : pass.results) {
    Tensor made = result_of(pass, result.to, output, coding_of(index));
    scatter(made.format() == format ? std::move(made) : made.converted(format), result.to.view,
            buffer(index));
  }
}

Numbers Memory::elements(const Place& place) {
  Numbers numbers = gathered(buffer(place.buffer), place.view).values();
  if (const Int zero = coding_of(place.buffer).zero) {
    for (double& number : numbers) number -= zero;
  }
  return numbers;
}

Numbers Memory::elements(NodeId id, const View* view) {
  constexpr Int kFewOf = 8;
  const Node& node = plan_.workload.graph[id];
  const std::optional<Place>& place = plan_.places[id];
  if (place && view && view->size() * kFewOf < node.size) {
    // A step of a recurrent layer reads a little of much.
    Numbers few(view->size());
    for (Int i = 0; i < std::ssize(few); ++i) {
      buffer(place->buffer).read(place_of(place->view, place_of(*view, i)), {&few[i], 1});
      few[i] -= coding_of(place->buffer).zero;
    }
    return few;
  }
  Numbers all = place ? elements(*place)
                      : elements(node.arguments[0], &std::get<node::Rearrange>(node.kind).view);
  return view ? view->gather(all) : all;
}

}  // namespace systole
