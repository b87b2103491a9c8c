#include "sim/io/scalesim/columns.h"

#include <csv.h>

#include <algorithm>
#include <cctype>

#include "sim/io/spelling.h"
#include "sim/io/text.h"

namespace systole {
namespace {

using enum Column;

constexpr std::array kConvColumns{height,   width,   filter_height, filter_width,
                                  channels, filters, stride};

// "Strides", with or without an axis before or after it. X and Y count by their order.
std::optional<Column> stride_named(std::string letters) {
  for (const std::string_view word : {"strides", "stride"}) {
    const std::size_t at = letters.find(word);
    if (at == std::string::npos) continue;
    letters.erase(at, word.size());
    if (find_word(letters, name_list("", "h", "height", "row", "x", "y"))) return stride;
    if (find_word(letters, name_list("w", "width", "col", "column"))) return stride_width;
  }
  return std::nullopt;
}

std::optional<Column> column_named(const std::string& cell) {
  static const std::map<std::string_view, Column> kHeadings{{"layername", name},
                                                            {"layer", name},
                                                            {"name", name},
                                                            {"l", name},
                                                            {"ifmapheight", height},
                                                            {"inputheight", height},
                                                            {"h", height},
                                                            {"ifmapwidth", width},
                                                            {"inputwidth", width},
                                                            {"w", width},
                                                            {"filterheight", filter_height},
                                                            {"fh", filter_height},
                                                            {"filterwidth", filter_width},
                                                            {"fw", filter_width},
                                                            {"channels", channels},
                                                            {"channel", channels},
                                                            {"numfilter", filters},
                                                            {"numfilters", filters},
                                                            {"filters", filters},
                                                            {"sh", stride},
                                                            {"sw", stride_width},
                                                            {"m", m},
                                                            {"n", n},
                                                            {"k", k},
                                                            {"batchsize", batch},
                                                            {"batch", batch},
                                                            {"sparsity", sparsity}};
  std::string letters;
  for (const unsigned char letter : cell) {
    if (std::isalpha(letter) != 0) letters += static_cast<char>(std::tolower(letter));
  }
  const auto found = kHeadings.find(letters);
  return found != kHeadings.end() ? std::optional(found->second) : stride_named(letters);
}

// SCALE-Sim never reads the headings, so files have any, and even IFMAP Width twice. Positions
// decide unless a known heading contradicts them.
bool in_scalesim_order(const Cells& cells) {
  return cells.size() > kConvColumns.size() &&
         std::ranges::all_of(kConvColumns, [&](Column column) {
           const std::string& cell = cells[static_cast<std::size_t>(column)];
           const Column named = column_named(cell).value_or(column);
           const bool repeated = column == height && column_named(cells[2]) == named;
           return !cell.empty() && (named == column || repeated || (named >= m && named <= k));
         });
}

}  // namespace

std::optional<Cells> split_cells(std::string_view line, char separator) {
  Cells cells;
  if (trimmed(line).starts_with('#')) return cells;
  const auto add_cell = [](void* text, std::size_t size, void* user) {
    static_cast<Cells*>(user)->emplace_back(trimmed({static_cast<const char*>(text), size}));
  };
  csv_parser parser;
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(&parser, separator);
  const bool whole =
      csv_parse(&parser, line.data(), line.size(), add_cell, nullptr, &cells) == line.size() &&
      csv_fini(&parser, add_cell, nullptr, &cells) == 0;
  csv_free(&parser);
  if (!whole) return std::nullopt;
  if (!cells.empty()) {
    const auto is_comment = [](const std::string& cell) { return cell.starts_with('#'); };
    cells.erase(std::find_if(cells.begin() + 1, cells.end(), is_comment), cells.end());
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<Columns> parse_header(const Cells& cells) {
  Columns columns;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (to_number(cells[i])) return std::nullopt;
    const auto column = column_named(cells[i]);
    if (!column || columns.emplace(*column, i).second) continue;
    // Of two equal headings, the first is along H and the second along W.
    if (column == stride) columns.emplace(stride_width, i);
    if (column == width && columns.emplace(height, columns[width]).second) columns[width] = i;
  }
  const auto has = [&](Column column) { return columns.contains(column); };
  const bool conv = std::ranges::all_of(kConvColumns, has);
  if (!conv && has(m) && has(n) && has(k)) {
    for (const Column column : kConvColumns) columns.erase(column);
    columns.erase(stride_width);
  } else if (conv || in_scalesim_order(cells)) {
    for (const Column column : {m, n, k}) columns.erase(column);
    for (const Column column : kConvColumns) {
      if (!conv) columns[column] = static_cast<std::size_t>(column);
    }
  } else {
    return std::nullopt;
  }
  if (std::ranges::none_of(columns, [](const auto& column) { return column.second == 0; })) {
    columns.emplace(name, 0);
  }
  return columns;
}

}  // namespace systole
