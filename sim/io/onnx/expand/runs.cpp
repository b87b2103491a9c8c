#include "sim/io/onnx/expand/runs.h"

#include <utility>

#include "sim/io/onnx/expand/operators.h"

namespace systole::expand {
namespace {

constexpr Int kMaxListed = Int{1} << 22;
constexpr Int kMaxRuns = Int{1} << 14;
constexpr int kMaxNesting = 4;
constexpr Int kMaxCrossed = 64;  // pieces of one Assemble over several axes

// Joins runs of one form that follow each other in even steps, with one more outer axis.
class Joiner {
 public:
  void add(Run run) {
    Dims form = run.place.extents, offsets;
    form.push_back(run.group);
    for_each_view(run, [&](const View& view) {
      form.insert(form.end(), view.strides.begin(), view.strides.end());
      offsets.push_back(view.offset);
    });
    const auto [open, is_new] = open_.try_emplace(std::move(form));
    if (!is_new && series_[open->second].extend(offsets)) return;
    open->second = series_.size();
    series_.push_back({std::move(run), std::move(offsets)});
  }

  std::vector<Run> finish() {
    std::vector<Run> runs;
    for (Series& each : series_) {
      for_each_view(each.first, [&, list = 0](View& view) mutable {
        if (each.count == 1) return;
        view.extents.insert(view.extents.begin(), each.count);
        view.strides.insert(view.strides.begin(), each.steps[list++]);
      });
      runs.push_back(std::move(each.first));
    }
    return runs;
  }

 private:
  struct Series {
    Run first;
    Dims last, steps{};
    Int count = 1;

    bool extend(const Dims& offsets) {
      Dims moved(offsets.size());
      std::ranges::transform(offsets, last, moved.begin(), std::minus());
      if (count > 1 && moved != steps) return false;
      steps = std::move(moved);
      last = offsets;
      ++count;
      return true;
    }
  };

  template <typename Visit>
  static void for_each_view(Run& run, Visit visit) {
    visit(run.place);
    for (View& source : run.sources) visit(source);
  }

  std::vector<Series> series_;
  std::map<Dims, std::size_t> open_;
};

// Each combination of one run of every axis is a piece.
Term crossed(const Term& x, const std::map<Int, std::vector<Run>>& axes) {
  Dims shape = x.shape();
  Int pieces = 1;
  for (const auto& [axis, runs] : axes) {
    shape[axis] = 0;
    for (const Run& run : runs) shape[axis] += run.place.size();
    pieces *= std::ssize(runs);
  }
  checked_count(shape);
  Terms parts;
  std::vector<View> places;
  for (Int piece = 0; piece < pieces; ++piece) {
    std::map<Int, View> from, to;
    for (Int rest = piece; const auto& [axis, runs] : axes) {
      const Run& run = runs[rest % runs.size()];
      rest /= std::ssize(runs);
      from[axis] = run.sources[0];
      to[axis] = run.place;
    }
    parts.push_back(viewed(x, view_along(x.shape(), from)));
    places.push_back(view_along(shape, to));
  }
  return assembled(shape, parts, places);
}

}  // namespace

void require_listable(Int count) {
  if (count > kMaxListed) throw Refusal("it needs a list of over {} indices", kMaxListed);
}

std::vector<Run> runs_of(const Listing& listing) {
  Joiner cells;
  for (Int cell = 0; cell < std::ssize(listing.sources[0]); ++cell) {
    Run run{listing.groups.empty() ? 0 : listing.groups[cell], {{}, {}, cell}, {}};
    for (const Dims& source : listing.sources) run.sources.push_back({{}, {}, source[cell]});
    cells.add(std::move(run));
  }
  std::vector<Run> runs = cells.finish();
  for (int level = 1; level < kMaxNesting; ++level) {
    Joiner joiner;
    for (Run& run : runs) joiner.add(std::move(run));
    runs = joiner.finish();
  }
  if (std::ssize(runs) > kMaxRuns) throw Refusal("its indices need over {} views", kMaxRuns);
  return runs;
}

View view_along(const Dims& shape, const std::map<Int, View>& axes) {
  View view;
  for (Int axis = 0; const Int cell : strides_of(shape)) {
    const View& part = axes.contains(axis) ? axes.at(axis) : View::whole({shape[axis]});
    view.extents.insert(view.extents.end(), part.extents.begin(), part.extents.end());
    for (const Int stride : part.strides) view.strides.push_back(stride * cell);
    view.offset += part.offset * cell;
    ++axis;
  }
  return view;
}

Term taken(const Term& x, const std::map<Int, Listing>& axes) {
  Term result = x;
  std::map<Int, std::vector<Run>> together;
  Int pieces = 1;
  for (const auto& [axis, listing] : axes) {
    std::vector<Run> runs = runs_of(listing);
    if (pieces > 1 && pieces * std::ssize(runs) > kMaxCrossed) {
      result = crossed(result, std::exchange(together, {}));
      pieces = 1;
    }
    pieces *= std::ssize(runs);
    together[axis] = std::move(runs);
  }
  return crossed(result, together);
}

}  // namespace systole::expand
