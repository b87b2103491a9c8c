#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mapper/workload/names.h"

namespace systole {

// What a topology's column holds. The first eight are in SCALE-Sim's order.
enum class Column {
  name,
  height,
  width,
  filter_height,
  filter_width,
  channels,
  filters,
  stride,
  stride_width,
  m,
  n,
  k,
  batch,
  sparsity
};
constexpr auto names(Column) {
  return name_list("the name", "IFMAP Height", "IFMAP Width", "Filter Height", "Filter Width",
                   "Channels", "Num Filter", "Strides", "Stride W", "M", "N", "K", "Batch Size",
                   "Sparsity");
}

using Cells = std::vector<std::string>;

// The trimmed cells of a line, without a comment or the empty cells at its end. Nothing if a quote
// is left open.
std::optional<Cells> split_cells(std::string_view line, char separator);

// The position of each column, if these cells are a header.
using Columns = std::map<Column, std::size_t>;
std::optional<Columns> parse_header(const Cells& cells);

}  // namespace systole
