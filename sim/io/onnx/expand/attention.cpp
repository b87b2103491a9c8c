#include <cfloat>

#include "sim/io/onnx/expand/formulas.h"
#include "sim/io/onnx/expand/product.h"
#include "sim/io/onnx/expand/runs.h"

namespace systole::expand {
namespace {

const Dims kSwapHeads{0, 2, 1, 3};

// From [batch, position, head * depth] to [batch, position, head, depth].
Term split_heads(const Use& use, std::size_t input, std::string_view count) {
  const Dims& shape = use.shape(input, 3);
  const Int heads = use.sizes(count, 1, 1, {})[0];
  return use.term(input).reshaped({shape[0], shape[1], heads, shape[2] / heads});
}

// As [batch, head, position, depth].
Term heads_first(const Use& use, std::size_t input, std::string_view count) {
  if (use[input].rank() == 4) return use.term(input);
  return permuted(split_heads(use, input, count), kSwapHeads);
}

Term with_past(const Use& use, std::size_t input, std::size_t past) {
  const Term fresh = heads_first(use, input, "kv_num_heads");
  return use.has(past) ? concatenated({use.term(past), fresh}, 2) : fresh;
}

// A mask that is too short hides the keys past its end.
Term masked(const Use& use, Term scores) {
  const Dims shape = scores.shape();
  const Int keys = shape[3];
  if (use.has(3)) {
    const bool chooses = use[3].type() == onnx_import::kBoolean;
    const Term given = with_axes_in_front(use.term(3), 1);
    Dims before(given.rank()), after(given.rank());
    if (use.node.opset >= 24) after.back() = std::max<Int>(keys - given.shape().back(), 0);
    const Term mask = padded(given, before, after, chooses ? 0 : -HUGE_VAL);
    scores = chooses ? select(mask, scores, -FLT_MAX) : scores + mask;
  }
  if (use.flag("is_causal")) {
    const double past = use.has(4) ? use.shape(4)[2] : 0;
    scores = select(less(past, column_offsets(shape[2], keys)), -HUGE_VAL, scores);
  }
  if (use.has(6)) {
    const Term lengths = use.term(6).reshaped({shape[0], 1, 1, 1});
    scores = select(less(counting(keys), lengths), scores, -HUGE_VAL);
  }
  require(scores.shape() == shape, "its mask is larger than its scores");
  return scores;
}

// The heads that share their keys and values are more rows of one product.
Results attention(const Use& use) {
  const Term query = heads_first(use, 0, "q_num_heads");
  require(!use.has(4) || use[4].rank() == 4, "its past keys need 4 axes");
  require(!use.has(5) || use[5].rank() == 4, "its past values need 4 axes");
  const Term keys = with_past(use, 1, 4), values = with_past(use, 2, 5);
  const Dims& shape = query.shape();
  const Int batch = shape[0], heads = shape[1], queries = shape[2], depth = shape[3];
  const Int shared = keys.shape()[1], count = keys.shape()[2];
  require(shared > 0 && heads % shared == 0, "its heads do not share the keys evenly");
  const auto multiplied = [&](const char* suffix, const Term& a, const Term& b) {
    const Term rows = a.reshaped({batch, shared, heads / shared * queries, a.shape()[3]});
    return matmul(use.workload, use.node.name + suffix, rows, b)
        .reshaped({batch, heads, queries, b.shape()[3]});
  };
  require(values.shape()[2] == count, "it has not as many values as keys");

  const double cap = use.number("softcap", 0);
  const Term turned = permuted(keys, {0, 1, 3, 2});
  Terms stages{multiplied("/scores", query, turned) * use.number("scale", 1 / std::sqrt(depth))};
  stages.push_back(cap > 0 ? tanh(stages[0] * (1 / cap)) * cap : stages[0]);
  stages.push_back(masked(use, stages[1]));
  stages.push_back(softmax(stages[2], {3}));
  Term result = multiplied("/values", stages[3], values);
  if (use[0].rank() == 3) {
    result = permuted(result, kSwapHeads).reshaped({batch, queries, heads * result.shape()[3]});
  }
  const Int shown = use.integer("qk_matmul_output_mode", 0);
  require(shown >= 0 && shown < std::ssize(stages), "its qk_matmul_output_mode is not 0 to 3");
  return {{result}, {keys}, {values}, {stages[shown]}};
}

// The cosines or sines as [batch, position, pair].
Term angles(const Use& use, std::size_t input, Int pairs) {
  Term table = use.term(input);
  if (use.has(3)) {
    require(table.rank() == 2 && use[3].rank() == 2, "its caches and positions must be matrices");
    const Dims rows = use[3].integers();
    const auto is_inside = [&](Int row) { return row >= 0 && row < table.shape()[0]; };
    require(std::ranges::all_of(rows, is_inside), "a position lies outside its caches");
    if (table.size() > 0) table = table.placed_in(use.workload);
    table = taken(table, 0, rows).reshaped({use.shape(3)[0], use.shape(3)[1], table.shape()[1]});
  }
  require(table.rank() == 3, "its caches need 3 axes, or positions");
  return sliced(table, 2, 0, pairs);
}

Results rotary_embedding(const Use& use) {
  const bool has_heads = use[0].rank() == 4;
  const Term x = has_heads ? use.term(0) : split_heads(use, 0, "num_heads");
  const Int depth = x.shape()[3], given = use.sizes("rotary_embedding_dim", 1, 0, 0)[0];
  const Int pairs = (given == 0 ? depth : given) / 2;
  require(2 * pairs <= depth, "it rotates more than a head has");
  const auto factors = [&](std::size_t input) {
    const Term table = angles(use, input, pairs);
    Dims shape = table.shape();
    shape.insert(shape.begin() + (has_heads ? 1 : 2), 1);
    require(onnx_import::broadcast({shape[0], shape[1], shape[2], depth}, x.shape()) == x.shape(),
            "its caches do not suit its input");
    return table.reshaped(shape);
  };
  const Term cosines = factors(1), sines = factors(2);
  const bool interleaved = use.flag("interleaved");
  const auto cells = [&](Int first, Int count, Int step) {
    return view_along(x.shape(), {{3, View{{count}, {step}, first}}});
  };
  const std::vector<View> places{cells(0, pairs, interleaved ? 2 : 1),
                                 interleaved ? cells(1, pairs, 2) : cells(pairs, pairs, 1),
                                 cells(2 * pairs, depth - 2 * pairs, 1)};
  const Term a = viewed(x, places[0]), b = viewed(x, places[1]);
  const Terms parts{a * cosines - b * sines, a * sines + b * cosines, viewed(x, places[2])};
  return assembled(x.shape(), parts, places).reshaped(use.shape(0));
}

}  // namespace

Expansions attention_expansions() {
  return {
      {"Attention",
       {"Q K V attn_mask past_key past_value nonpad_kv_seqlen",
        "is_causal:i kv_num_heads:i q_num_heads:i qk_matmul_output_mode:i scale:f softcap:f "
        "softmax_precision:i",
        attention}},
      {"RotaryEmbedding",
       {"X cos_cache sin_cache #position_ids", "interleaved:i num_heads:i rotary_embedding_dim:i",
        rotary_embedding}},
  };
}

}  // namespace systole::expand
