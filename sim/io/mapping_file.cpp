#include "sim/io/mapping_file.h"

#include <fmt/format.h>

#include "mapper/workload/convolution.h"
#include "sim/io/yaml.h"
#include "sim/os/output_file.h"

namespace systole {
namespace {

constexpr Int kVersion = 2;                           // 1 had no `padding`
constexpr Int kMaxMappingFileBytes = Int{256} << 20;  // about a million layers

Mapping::Tile read_tile(const Yaml& node) {
  node.allow_keys({"batch", "d", "h", "w", "groups", "channels"});
  const auto extent = [&](std::string_view key, std::optional<Int> fallback = 1) {
    return node.integer_at(key, fallback, 1, kMaxExtent);
  };
  return {{extent("batch"), extent("d"), extent("h"), extent("w", std::nullopt)},
          extent("groups"),
          extent("channels", std::nullopt)};
}

std::vector<Int> read_filters(const Yaml& node) {
  if (!node.is_list()) return {node.integer(1, kMaxExtent)};
  std::vector<Int> counts;
  for (const Yaml& item : node.items()) counts.push_back(item.integer(1, kMaxExtent));
  if (counts.empty()) node.fail("needs one count, or one for each sub-kernel");
  return counts;
}

Mapping read_mapping(const Yaml& node) {
  node.allow_keys({"name", "lowering", "scatter_axes", "tile", "filters", "grouping",
                   "fused_groups", "order", "buffering", "padding", "sub_kernels", "rounds"});
  Mapping mapping;
  mapping.lowering = node.at("lowering").choice<Lowering>();
  mapping.scatter_axes = node.integer_at("scatter_axes", 3, 1, 3);
  mapping.tile = read_tile(node.at("tile"));
  mapping.filters = read_filters(node.at("filters"));
  if (const Yaml* value = node.find("grouping")) mapping.grouping = value->choice<Grouping>();
  mapping.fused_groups = node.integer_at("fused_groups", 1, 1, kMaxExtent);
  mapping.order = node.at("order").choice<Order>();
  mapping.buffering = node.at("buffering").choice<Buffering>();
  if (const Yaml* value = node.find("padding")) mapping.padding = value->boolean();
  return mapping;
}

}  // namespace

void write_mappings(const std::filesystem::path& path, std::span<const SavedMapping> mappings) {
  OutputFile file(path);
  Int room = kMaxMappingFileBytes;
  const auto write = [&](const std::string& text) {
    if ((room -= std::ssize(text)) < 0) {
      throw InputError("{}: would be past the limit of {} MiB; save fewer layers with --layers",
                       path.string(), kMaxMappingFileBytes >> 20);
    }
    file.write(text);
  };
  write(fmt::format(
      "# Edit this file and run it with --mapping. A layer that it leaves out is searched for.\n"
      "# sub_kernels and rounds follow from the rest, and are not read.\n"
      "version: {}\nlayers:{}\n",
      kVersion, mappings.empty() ? " []" : ""));
  for (const auto& [layer, mapping, sub_kernels, rounds] : mappings) {
    const Mapping::Tile& tile = mapping.tile;
    const std::string counts = fmt::to_string(fmt::join(mapping.filters, ", "));
    write(fmt::format("  - name: {}\n    lowering: {}\n", yaml_scalar(layer),
                      name_of(mapping.lowering)));
    if (mapping.lowering == Lowering::scatter) {
      write(fmt::format("    scatter_axes: {}\n", mapping.scatter_axes));
    }
    write(
        fmt::format("    tile: {{batch: {}, d: {}, h: {}, w: {}, groups: {}, channels: {}}}\n"
                    "    filters: {}\n    grouping: {}\n    fused_groups: {}\n    order: {}\n"
                    "    buffering: {}\n    padding: {}\n    sub_kernels: {}\n    rounds: {}\n",
                    tile.cells[0], tile.cells[1], tile.cells[2], tile.cells[3], tile.groups,
                    tile.channels, mapping.filters.size() == 1 ? counts : "[" + counts + "]",
                    name_of(mapping.grouping), mapping.fused_groups, name_of(mapping.order),
                    name_of(mapping.buffering), mapping.padding, sub_kernels, rounds));
  }
  file.commit();
}

std::map<std::string, Mapping> read_mappings(const std::filesystem::path& path) {
  std::map<std::string, Mapping> mappings;
  // Another version explains a fault in a layer, and may stand after the layers.
  std::exception_ptr fault;
  const auto add = [&](const Yaml& layer) {
    if (fault) return;
    try {
      const Mapping mapping = read_mapping(layer);
      const Yaml& name = layer.at("name");
      if (!mappings.emplace(name.text(), mapping).second) {
        name.fail("'{}' already has a mapping", name.text());
      }
    } catch (const InputError&) {
      fault = std::current_exception();
    }
  };
  const Yaml document = Yaml::load(path, {"layers", add}, kMaxMappingFileBytes);
  if (const Yaml& version = document.at("version");
      version.integer() < 1 || version.integer() > kVersion) {
    version.fail("is {}, and this program reads mappings of versions 1 to {}", version.text(),
                 kVersion);
  }
  document.allow_keys({"version", "layers"});
  std::ranges::for_each(document.at("layers").items(), add);  // those that `<<` brought
  if (fault) std::rethrow_exception(fault);
  return mappings;
}

}  // namespace systole
