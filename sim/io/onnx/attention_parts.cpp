// ONNX Runtime's attention operators, as ONNX's Attention and the work around it.

#include <utility>

#include "sim/io/onnx/parts.h"

namespace systole::onnx_import {
namespace {

using Name = Parts::Name;

Int head_count(const Call& call, std::string_view name) { return call.sizes(name, 1, 1, {})[0]; }

// A tensor of [batch][head][position][depth].
struct Heads {
  Name name;
  Dims shape;

  Int positions() const { return shape[2]; }
};

// From `width` numbers at each position, which hold the heads side by side.
Heads split_heads(Parts& parts, const Name& tensor, const Dims& outer, Int width, Int heads) {
  const Name apart = parts.reshape(tensor, {outer[0], outer[1], heads, width / heads});
  return {parts.transpose(apart, {0, 2, 1, 3}), {outer[0], heads, outer[1], width / heads}};
}

struct Attention {
  std::array<Heads, 3> qkv;
  Name past_key = {}, past_value = {};
  Int past = 0;
  Name mask = {};  // is added to the scores
  bool causal = false;

  Int batch() const { return qkv[0].shape[0]; }
  Int keys() const { return past + qkv[1].positions(); }

  // Queries, keys and values lie side by side at each position.
  static Attention unpack(Parts& parts, const Name& all, const Dims& outer, const Dims& widths,
                          Int heads, Int key_heads) {
    Attention made;
    for (Int i = 0, start = 0; i < 3; start += widths[i++]) {
      made.qkv[i] = split_heads(parts, parts.slice(all, 2, start, start + widths[i]), outer,
                                widths[i], i == 0 ? heads : key_heads);
    }
    return made;
  }

  // For a feature that we do not compute: the products keep their sizes, on unknown numbers.
  void lose_numbers(Parts& parts) {
    const Parts::Names lost = parts.opaque({qkv[0].name, qkv[1].name, qkv[2].name},
                                           {qkv[0].shape, qkv[1].shape, qkv[2].shape});
    for (std::size_t i = 0; i < qkv.size(); ++i) qkv[i].name = lost[i];
  }

  // A past that shares its buffer with the present has room for the new keys already.
  void share_buffer(Parts& parts) {
    qkv[1].shape[2] = qkv[2].shape[2] = std::exchange(past, 0);
    past_key = past_value = "";
    lose_numbers(parts);
  }

  void hide(Parts& parts, const Name& is_seen, double penalty) {
    mask = parts.plus(parts.then("Where", {is_seen, parts.number(0), parts.number(penalty)}), mask);
  }

  // Gives the first output, and returns all keys and values if the node wants either.
  Parts::Names attend(const Call& call, Parts& parts) const {
    Attributes attributes = attributes_of(call, "scale softcap");
    if (call.number("scale", 0) == 0) attributes.erase("scale");
    attributes["is_causal"] = ints({causal ? 1 : 0});
    const Parts::Names made =
        parts
            .add("Attention", {qkv[0].name, qkv[1].name, qkv[2].name, mask, past_key, past_value},
                 attributes, parts.wants(1) || parts.wants(2) ? 3 : 1)
            .outputs;
    parts.give(0, parts.reshape(parts.transpose(made[0], {0, 2, 1, 3}),
                                {batch(), qkv[0].positions(), -1}));
    return {made.begin() + 1, made.end()};
  }

  void attend_with_two_caches(const Call& call, Parts& parts) const {
    for (std::size_t i = 1; const Name& cache : attend(call, parts)) parts.give(i++, cache);
    if (!parts.wants(3)) return;
    parts.give(3, parts.opaque({qkv[0].name, qkv[1].name},
                               {{batch(), qkv[0].shape[1], qkv[0].positions(), keys()}})[0]);
  }
};

// The mask has a flag for each key, or for each query and key; or it lists where each item's keys
// end, and perhaps then where they start.
void apply_mask(const Call& call, Parts& parts, std::size_t input, Attention& attention) {
  if (!call.has(input)) return;
  const Int batch = attention.batch(), rank = call[input].rank();
  const double penalty = call.number("mask_filter_value", -10000);
  const Name mask = parts.input(input);
  if (rank == 2 || rank == 3) {
    const Dims& shape = call.shape(input);
    const Name flags = parts.reshape(mask, {shape[0], 1, rank == 3 ? shape[1] : 1, shape.back()});
    return attention.hide(parts, parts.then("Greater", {flags, parts.number(0, kInt64)}), penalty);
  }
  if (call[input].size() != batch && call[input].size() != 2 * batch)
    return attention.lose_numbers(parts);
  const auto compared = [&](const char* op, Int first) {
    const Name bounds = parts.reshape(parts.slice(mask, 0, first, first + batch), {batch, 1, 1, 1});
    return parts.then(op, {parts.range(attention.keys()), bounds});
  };
  Name is_seen = compared("Less", 0);
  if (call[input].size() > batch)
    is_seen = parts.then("And", {is_seen, compared("GreaterOrEqual", batch)});
  attention.hide(parts, is_seen, penalty);
}

Name projection(Parts& parts, bool quantized) {
  if (!quantized)
    return parts.plus(parts.then("MatMul", {parts.input(0), parts.input(1)}), parts.input(2));
  return parts.then("com.microsoft.MatMulIntegerToFloat",
                    {parts.input(0), parts.input(1), parts.input(3), parts.input(4), parts.input(6),
                     parts.input(7), parts.input(2)});
}

// One product makes the queries, keys and values from the input. Its cache is one tensor.
void self_attention(const Call& call, Parts& parts) {
  const bool quantized = call.node.op.ends_with("QAttention");
  const Int heads = head_count(call, "num_heads");
  const Dims widths = call.sizes("qkv_hidden_sizes", 3, 1, call.shape(1, 2)[1] / 3);
  Attention attention = Attention::unpack(parts, projection(parts, quantized), call.shape(0, 3),
                                          widths, heads, heads);
  attention.causal = call.integer("unidirectional", 0) != 0;
  if (!quantized) attention.mask = parts.input(5);
  if (const std::size_t past = quantized ? 8 : 4; call.has(past)) {
    attention.past_key = parts.pick(parts.input(past), 0);
    attention.past_value = parts.pick(parts.input(past), 1);
    attention.past = call.shape(past, 5)[3];
  }
  if (attention.past > 0 && call.integer("past_present_share_buffer", 0) != 0) {
    attention.mask = "";
    attention.share_buffer(parts);
  } else if (call.integer("do_rotary", 0) != 0) {
    attention.lose_numbers(parts);
  } else {
    apply_mask(call, parts, quantized ? 5 : 3, attention);
  }
  const Parts::Names caches = attention.attend(call, parts);
  if (caches.empty()) return;
  const Name both = parts.then("Concat", caches, {{"axis", ints({0})}});
  parts.give(1, parts.reshape(both, {2, attention.batch(), heads, attention.keys(), -1}));
}

// Queries, keys and values come apart, or packed on the fourth of five axes. Keys and values that
// have their heads in front have their bias already.
Attention separate_heads(const Call& call, Parts& parts) {
  const Int heads = head_count(call, "num_heads");
  Attention attention;
  for (Int i = 0, start = 0; i < 3; ++i) {
    const Int input = call.has(i) ? i : call.has(1) ? 1 : 0;
    const Dims& shape = call.shape(input, 3);
    const Int width = checked_count(std::array{shape.back(), shape.size() == 3 ? 1 : heads});
    start += width;
    Name tensor = parts.input(input);
    if (shape.size() == 4) {
      attention.qkv[i] = {tensor, shape};
      continue;
    }
    if (shape.size() == 5) {
      tensor = parts.reshape(parts.slice(tensor, 3, i - input, i - input + 1),
                             {shape[0], shape[1], width});
    }
    if (call.has(3))
      tensor = parts.plus(tensor, parts.slice(parts.input(3), 0, start - width, start));
    attention.qkv[i] = split_heads(parts, tensor, shape, width, heads);
  }
  return attention;
}

void take_past(const Call& call, Parts& parts, std::size_t input, Attention& attention) {
  if (!call.has(input)) return;
  attention.past_key = parts.input(input);
  attention.past_value = parts.input(input + 1);
  attention.past = call.shape(input, 4)[2];
}

void multi_head_attention(const Call& call, Parts& parts) {
  Attention attention = separate_heads(call, parts);
  attention.causal = call.integer("unidirectional", 0) != 0;
  take_past(call, parts, 6, attention);
  if (call.has(6) && call.has(8)) {
    attention.share_buffer(parts);
  } else {
    attention.mask = parts.input(5);
    apply_mask(call, parts, 4, attention);
  }
  attention.attend_with_two_caches(call, parts);
}

// Turns as many pairs as the tables of cosines and sines have columns. The positions are listed,
// or count up from `first`.
Name rotated(Parts& parts, const Heads& heads, const Call& call, std::size_t cosines,
             const Name& listed, const Name& first, Int interleaved) {
  const Name positions = parts.then(
      "Expand", {listed.empty() ? parts.plus(parts.range(heads.positions()), first) : listed,
                 parts.list({heads.shape[0], heads.positions()})});
  return parts.then("RotaryEmbedding",
                    {heads.name, parts.input(cosines), parts.input(cosines + 1), positions},
                    {{"interleaved", ints({interleaved})},
                     {"rotary_embedding_dim", ints({2 * call.shape(cosines, 2)[1]})}});
}

void rotary_embedding(const Call& call, Parts& parts) {
  if (call.integer("is_packed_batching", 0) != 0) return;
  const Dims& shape = call.shape(0, 3);
  Heads heads{parts.input(0), shape};
  if (shape.size() == 3) {
    const Int given = call.sizes("num_heads", 1, 0, 0)[0];
    const Int count = given > 0 ? given : shape[2] / std::max<Int>(2 * call.shape(2, 2)[1], 1);
    heads = split_heads(parts, heads.name, shape, shape[2], std::max<Int>(count, 1));
  }
  const Name result = rotated(parts, heads, call, 2, call[1].rank() == 2 ? parts.input(1) : "",
                              parts.input(1), call.integer("interleaved", 0));
  if (shape.size() == 3) parts.reshape(parts.transpose(result, {0, 2, 1, 3}), shape);
}

// Without keys, the first input holds all three side by side.
Attention grouped_heads(const Call& call, Parts& parts) {
  const Dims& query = call.shape(0, 3);
  const Int heads = head_count(call, "num_heads"), key_heads = head_count(call, "kv_num_heads");
  if (!call.has(1)) {
    const Int depth = query[2] / (heads + 2 * key_heads);
    return Attention::unpack(parts, parts.input(0), query,
                             {heads * depth, key_heads * depth, key_heads * depth}, heads,
                             key_heads);
  }
  Attention attention;
  for (std::size_t i = 0; i < attention.qkv.size(); ++i) {
    const Dims& shape = call.shape(i, 3);
    attention.qkv[i] =
        split_heads(parts, parts.input(i), shape, shape[2], i == 0 ? heads : key_heads);
  }
  return attention;
}

// Input 5 has the place of each item's last key, which tells how much of the past is filled.
void group_query_attention(const Call& call, Parts& parts) {
  Attention attention = grouped_heads(call, parts);
  attention.causal = true;
  take_past(call, parts, 3, attention);
  const Int batch = attention.batch(), fresh = attention.qkv[1].positions();
  Name filled;
  if (attention.past > 0) {
    parts.notice =
        "the caches that GroupQueryAttention gives are its past and its new keys, one "
        "after the other, whether or not the past is full";
    filled = parts.then(
        "Sub", {parts.reshape(parts.input(5), {batch, 1}), parts.number(fresh - 1, kInt64)});
    filled = parts.then("Max", {filled, parts.number(0, kInt64)});
    const Name places = parts.range(attention.keys());
    const Name is_new =
        parts.then("GreaterOrEqual", {places, parts.number(attention.past, kInt64)});
    const Name is_seen = parts.then("Or", {parts.then("Less", {places, filled}), is_new});
    attention.hide(parts, parts.reshape(is_seen, {batch, 1, 1, -1}), -HUGE_VAL);
  }
  if (call.integer("do_rotary", 0) != 0) {
    for (Heads& heads : std::span(attention.qkv).first(2)) {
      heads.name = rotated(parts, heads, call, 7, parts.input(9), filled,
                           call.integer("rotary_interleaved", 0));
    }
  }
  const Int window = call.integer("local_window_size", -1);
  if ((window >= 0 && window < attention.keys()) || call.integer("smooth_softmax", 0) == 1 ||
      call.has(10) || call.has(11) || call.has(12)) {
    attention.lose_numbers(parts);
  }
  attention.attend_with_two_caches(call, parts);
}

}  // namespace

Splitters attention_splitters() {
  return {
      {"com.microsoft.Attention", self_attention},
      {"com.microsoft.QAttention", self_attention},
      {"com.microsoft.MultiHeadAttention", multi_head_attention},
      {"com.microsoft.GroupQueryAttention", group_query_attention},
      {"com.microsoft.RotaryEmbedding", rotary_embedding},
  };
}

}  // namespace systole::onnx_import
