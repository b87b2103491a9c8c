// Attention and RotaryEmbedding.

#include <cfloat>
#include <numeric>

#include "sim/io/onnx/value_ops.h"

namespace systole::onnx_import {
namespace {

// As [batch][head][position][depth]. With three axes, the heads lie side by side on the last.
Value by_heads(const Call& call, std::size_t input, std::string_view attribute) {
  const Dims& shape = call.shape(input, 3);
  require(shape.size() <= 4, "its inputs must have 3 or 4 axes");
  if (shape.size() == 4) return call[input];
  const Int heads = call.sizes(attribute, 1, 1, {})[0];
  return transposed(call[input].reshaped({shape[0], shape[1], heads, shape[2] / heads}),
                    {0, 2, 1, 3});
}

Value like_input(const Call& call, const Value& heads) {
  if (call[0].rank() == 4) return heads;
  const Dims& shape = heads.shape();
  return transposed(heads, {0, 2, 1, 3}).reshaped({shape[0], shape[2], times(shape[1], shape[3])});
}

// What is added to the scores. A mask that is too short hides the keys past its end. As in ONNX
// Runtime, a flag of false adds a finite number, so that a row of them gives no NaN.
Value mask_of(const Call& call, const Dims& scores) {
  if (!call.has(3)) return scalar(0);
  const bool chooses = call[3].type() == kBoolean;
  const double hidden = chooses ? -FLT_MAX : -HUGE_VAL;
  Value mask = elementwise({call[3]}, kDouble, [=](double x, double, double) {
    return !chooses ? x : x != 0 ? 0 : hidden;
  });
  if (Dims rest = mask.shape(); call.node.opset >= 24 && !rest.empty() && rest.back() < scores[3]) {
    rest.back() = scores[3] - rest.back();
    mask = joined({mask, scalar(hidden).expanded(rest)}, mask.rank() - 1);
  }
  return spread(mask, scores);
}

// In the order of `qk_matmul_output_mode`.
enum class Stage { product, capped, masked, shares, output };

struct Attention {
  Int batch, heads, queries, key_heads, keys, depth, value_depth;
  double scale, cap;
  std::optional<Int> causal_lead;  // how many keys a query sees past its own index

  // From queries, keys, values, the mask, and the number of keys that count in each item.
  Numbers operator()(Stage last, const std::vector<Numbers>& in) const {
    Numbers result, row(keys);
    for (Int at = 0; at < batch * heads * queries; ++at) {
      const Int item = at / queries / heads, key_head = at / queries / (heads / key_heads);
      const double* query = in[0].data() + at * depth;
      for (Int k = 0; k < keys; ++k) {
        const double* key = in[1].data() + (key_head * keys + k) * depth;
        row[k] = scale * std::inner_product(query, query + depth, key, 0.0);
        if (last >= Stage::capped && cap > 0) row[k] = cap * std::tanh(row[k] / cap);
        if (last < Stage::masked) continue;
        row[k] += in[3][in[3].size() == 1 ? 0 : at * keys + k];
        if (k >= in[4][item] || (causal_lead && k > at % queries + *causal_lead))
          row[k] = -HUGE_VAL;
      }
      if (last >= Stage::shares) softmax(row);
      if (last != Stage::output) {
        result.insert(result.end(), row.begin(), row.end());
        continue;
      }
      result.resize(result.size() + value_depth);
      for (Int k = 0; k < keys; ++k) {
        const double* value = in[2].data() + (key_head * keys + k) * value_depth;
        for (Int d = 0; d < value_depth; ++d) result[at * value_depth + d] += row[k] * value[d];
      }
    }
    return result;
  }
};

Values attention(const Call& call) {
  const auto cached = [&](std::size_t input, std::size_t past) {
    Value fresh = by_heads(call, input, "kv_num_heads");
    if (!call.has(past)) return fresh;
    require(call[past].rank() == 4, "its past must have 4 axes");
    return joined({call[past], fresh}, 2);
  };
  const Value query = by_heads(call, 0, "q_num_heads"), key = cached(1, 4), value = cached(2, 5);
  const Dims &q = query.shape(), &k = key.shape(), &v = value.shape();
  require(k[0] == q[0] && k[3] == q[3] && std::equal(k.begin(), k.end() - 1, v.begin()),
          "its queries, keys and values do not agree in their shapes");
  require(k[1] > 0 && q[1] % k[1] == 0, "its heads do not share the keys evenly");
  Attention attend{q[0],
                   q[1],
                   q[2],
                   k[1],
                   k[2],
                   q[3],
                   v[3],
                   call.number("scale", 1 / std::sqrt(q[3])),
                   call.number("softcap", 0),
                   {}};
  if (call.integer("is_causal", 0) != 0) attend.causal_lead = call.has(4) ? call.shape(4)[2] : 0;

  const Dims scores{q[0], q[1], q[2], k[2]};
  const Values operands{query, key, value, mask_of(call, scores), input_as(call, 6, {q[0]}, k[2])};
  const auto until = [&](Stage last, const Dims& shape) {
    return Value(shape, call[0].type(), operands, std::bind_front(attend, last));
  };
  const Int shown = call.integer("qk_matmul_output_mode", 0);
  require(shown >= 0 && shown <= 3, "its qk_matmul_output_mode must be from 0 to 3");
  return {like_input(call, until(Stage::output, {q[0], q[1], q[2], v[3]})), key, value,
          until(static_cast<Stage>(shown), scores)};
}

Values rotary_embedding(const Call& call) {
  const Value heads = by_heads(call, 0, "num_heads");
  const Dims& shape = heads.shape();
  const Int batch = shape[0], positions = shape[2], depth = shape[3];
  const Int given = call.sizes("rotary_embedding_dim", 1, 0, 0)[0];
  const Int pairs = (given == 0 ? depth : given) / 2;
  require(2 * pairs <= depth, "it rotates more numbers than a head has");
  const auto table = [&](std::size_t input) {
    const Value angles = call.has(3) ? gathered(call[input], call[3], 0) : call[input];
    return spread(angles, {batch, positions, pairs});
  };
  const bool interleaved = call.integer("interleaved", 0) != 0;
  const auto rotate = [=, per_item = shape[1] * positions](std::vector<Numbers>& in) {
    for (Int row = 0; row < batch * per_item; ++row) {
      const Int angles = (row / per_item * positions + row % positions) * pairs;
      for (Int i = 0; i < pairs; ++i) {
        double& x = in[0][row * depth + (interleaved ? 2 * i : i)];
        double& y = in[0][row * depth + (interleaved ? 2 * i + 1 : pairs + i)];
        const double cos = in[1][angles + i], sin = in[2][angles + i];
        std::tie(x, y) = std::pair(cos * x - sin * y, sin * x + cos * y);
      }
    }
    return std::move(in[0]);
  };
  return {like_input(call, Value(shape, call[0].type(), {heads, table(1), table(2)}, rotate))};
}

}  // namespace

Rules attention_rules() {
  return {{"Attention", attention}, {"RotaryEmbedding", rotary_embedding}};
}

}  // namespace systole::onnx_import
