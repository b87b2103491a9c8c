#include "sim/io/scalesim/topology.h"

#include <fmt/format.h>

#include "sim/io/input_file.h"
#include "sim/io/scalesim/columns.h"
#include "sim/io/spelling.h"
#include "sim/io/text.h"

namespace systole {
namespace {

constexpr std::size_t kMaxTitleLines = 100;

struct Header {
  std::size_t line = 0;  // from 0
  char separator = ',';
  Cells cells;
  Columns columns;
};

// The first line that is a header under some separator. Only titles may come before it.
Header find_header(const std::vector<std::string_view>& lines, const std::string& source) {
  const auto missing = [](const std::string& place) {
    return InputError(
        "{}: expected the header `Layer name, IFMAP Height, IFMAP Width, Filter Height, Filter "
        "Width, Channels, Num Filter, Strides` or `Layer, M, N, K`, separated by commas, "
        "semicolons or tabs",
        place);
  };
  for (std::size_t line = 0; line < std::min(lines.size(), kMaxTitleLines); ++line) {
    for (const char separator : {',', ';', '\t', '|'}) {
      // A spreadsheet's column of row numbers, whose heading starts no comment.
      const bool numbered = lines[line].starts_with(std::string{'#', separator});
      const Cells cells =
          split_cells(lines[line].substr(numbered ? 1 : 0), separator).value_or(Cells());
      if (const auto columns = parse_header(cells)) return {line, separator, cells, *columns};
      if (std::ranges::count_if(cells, [](auto& cell) { return to_number(cell).has_value(); }) >=
          3) {
        throw missing(fmt::format("{}:{}", source, line + 1));
      }
    }
  }
  throw missing(source);
}

class Rows {
 public:
  explicit Rows(Header header) : header_(std::move(header)) {}

  void add(std::string_view text, std::size_t line) {
    line_ = line;
    const auto cells = split_cells(text, header_.separator);
    if (!cells) throw InputError("a quote is misplaced, or is not closed on its line");
    cells_ = *cells;
    if (cells_.empty() || cells_ == header_.cells) return;
    if (cells_.size() == 1 && !looks_like_a_row(cells_[0])) return note("skipped as a title");
    find_second_stride();
    check_other_cells();

    const std::string& given = cell(Column::name);
    if (!is_utf8(given)) throw InputError("the name is not UTF-8 text; save the file as UTF-8");
    const std::string name = names_.claim(given.empty() ? fmt::format("line{}", line) : given);
    if (name != given) note("the name is empty or repeated, so the layer got a numbered one");
    if (same_word(given, "total")) note("is read as a layer; remove it if it adds up the others");
    const Int batch = cell(Column::batch).empty() ? 1 : size(Column::batch);
    if (batch > 1) note("the batch size is applied, which SCALE-Sim does not do");
    layers_.push_back(columns_.contains(Column::m) ? product(name, batch)
                                                   : convolution(name, batch));
  }

  Workload finish(const std::filesystem::path& path) {
    constexpr std::size_t kLinesShown = 8;
    if (layers_.empty()) throw InputError("{}: has no layers below its header", path.string());
    Workload workload{path.stem(), std::move(layers_), {}, {}};
    for (const auto& [text, lines] : notes_) {
      const std::span shown(lines.data(), std::min(lines.size(), kLinesShown));
      const std::size_t more = lines.size() - shown.size();
      workload.notices.push_back(fmt::format(
          "{}, line{} {}{}: {}", path.string(), lines.size() > 1 ? "s" : "", fmt::join(shown, ", "),
          more > 0 ? fmt::format(" and {} more", more) : "", text));
    }
    return workload;
  }

 private:
  // Several numbers in one cell are a row with another separator, not a title.
  static bool looks_like_a_row(std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return c == ';' || c == '\t' || c == ' '; }, ',');
    const Cells parts = split_cells(text, ',').value_or(Cells());
    return std::ranges::count_if(parts, [](auto& part) { return to_number(part).has_value(); }) >=
           3;
  }

  void note(const std::string& text) {
    std::vector<std::size_t>& lines = notes_[text];
    if (lines.empty() || lines.back() != line_) lines.push_back(line_);
  }

  const std::string& cell(Column column) const {
    static const std::string kEmpty;
    const auto found = columns_.find(column);
    const bool present = found != columns_.end() && found->second < cells_.size();
    return present ? cells_[found->second] : kEmpty;
  }

  Int size(Column column) const {
    const std::string& text = cell(column);
    if (text.empty()) throw InputError("{} is missing", name_of(column));
    const auto value = to_integer(text);
    if (!value || *value < 1) {
      throw InputError("{} is '{}', and must be a whole number above 0", name_of(column), text);
    }
    return *value;
  }

  static void require_dense(std::string_view ratio) {
    const std::size_t colon = ratio.find(':');
    if (colon == std::string_view::npos ||
        trimmed(ratio.substr(0, colon)) != trimmed(ratio.substr(colon + 1))) {
      throw InputError("sparsity ({}) is not modelled; remove it, or give 1:1", ratio);
    }
  }

  bool has_heading(std::size_t i) const {
    return i < header_.cells.size() && !header_.cells[i].empty();
  }

  // SCALE-Sim 2 takes a number after the stride for the stride along W.
  void find_second_stride() {
    columns_ = header_.columns;
    if (!columns_.contains(Column::stride)) return;
    const std::size_t next = columns_[Column::stride] + 1;
    if (has_heading(next) || next >= cells_.size() || to_integer(cells_[next]) < 1) return;
    if (columns_.emplace(Column::stride_width, next).second) {
      note("the number after the stride is read as the stride along W, as in SCALE-Sim 2");
    }
  }

  void check_other_cells() {
    if (!cell(Column::sparsity).empty()) require_dense(cell(Column::sparsity));
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const std::string_view text = cells_[i];
      const auto here = [i](const auto& column) { return column.second == i; };
      if (text.empty() || std::ranges::any_of(columns_, here)) continue;
      if (has_heading(i)) {
        note(fmt::format("the column '{}' is ignored", header_.cells[i]));
      } else if (text.find(':') != std::string::npos &&
                 to_integer(text.substr(0, text.find(':')))) {
        require_dense(text);
      } else {
        note("a value without a heading is ignored; check that the row is not shifted");
      }
    }
  }

  Layer product(const std::string& name, Int batch) const {
    const Int m = size(Column::m), n = size(Column::n), k = size(Column::k);
    return linear_layer(name, batch, m, k, n);
  }

  Layer convolution(const std::string& name, Int batch) {
    Convolution conv;
    conv.batch = batch;
    conv.axes[1].input = size(Column::height);
    conv.axes[2].input = size(Column::width);
    conv.axes[1].kernel = size(Column::filter_height);
    conv.axes[2].kernel = size(Column::filter_width);
    const bool depthwise = name.find("DP") != std::string::npos;
    (depthwise ? conv.groups : conv.channels) = size(Column::channels);
    conv.filters = size(Column::filters);
    conv.axes[1].stride = conv.axes[2].stride = size(Column::stride);
    if (!cell(Column::stride_width).empty()) conv.axes[2].stride = size(Column::stride_width);
    for (const ConvAxis& axis : std::span(conv.axes).last(2)) {
      if ((axis.input - axis.kernel) % axis.stride != 0) {
        note("the output size is rounded down, as frameworks do; SCALE-Sim rounds it up");
      }
    }
    return conv_layer(name, conv, 2);
  }

  Header header_;
  std::size_t line_ = 0;
  Cells cells_;
  Columns columns_;  // of this row
  UniqueNames names_;
  std::vector<Layer> layers_;
  std::map<std::string, std::vector<std::size_t>> notes_;
};

}  // namespace

Workload read_scalesim_topology(const std::filesystem::path& path) {
  const std::string text = read_text_file(path);
  const auto lines = at_place(path.string(), [&] { return lines_of(text); });
  const Header header = find_header(lines, path);
  Rows rows(header);
  for (std::size_t line = header.line + 1; line < lines.size(); ++line) {
    at_place(fmt::format("{}:{}", path.string(), line + 1),
             [&] { rows.add(lines[line], line + 1); });
  }
  return rows.finish(path);
}

}  // namespace systole
