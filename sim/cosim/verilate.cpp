#include "sim/cosim/verilate.h"

#include <dlfcn.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "mapper/workload/error.h"
#include "sim/cosim/cache.h"
#include "sim/cosim/ports.h"
#include "sim/os/process.h"

namespace systole {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr Int kQuickBuildPes = 64 * 64;
constexpr std::size_t kMaxLogBytes = 4000;

Words operator+(Words left, const Words& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

Words words_of(const Sources& sources) {
  Words words;
  for (const auto& [name, text] : sources) words.insert(words.end(), {name, text});
  return words;
}

Process start(Words command, const fs::path& folder = {}) {
  return {std::move(command), {.needed_by = "the rtl engine", .folder = folder}};
}

Words verilator_command(const ArrayConfig& config, bool waves) {
  // Unrolled rows of integer MACs run nearly twice as fast. Those of floats would only build more
  // slowly, so just the short loops of float_pkg are unrolled. Generate loops may be 16 times as
  // long.
  const Int unroll_count = std::max<Int>(is_integer(config.format) ? 64 : 6,
                                         std::max(config.rows, config.cols) / 16 + 1);
  Words command{"verilator", "-f", "verilator.f", "--unroll-count", std::to_string(unroll_count)};
  if (waves) command.emplace_back("--trace");
  for (const auto& [name, value] : rtl_parameters(config)) {
    command.push_back(fmt::format("-G{}='d{}", name, value));  // unsized, to suit any width
  }
  return command;
}

// Gathers Verilator's output into one file for the code that runs in every cycle and one for the
// rest, which is not worth optimising. Each file more would parse Verilator's headers again.
Sources unity_files(const fs::path& folder) {
  const std::set<fs::path> files{fs::directory_iterator(folder), fs::directory_iterator()};
  Sources unity{{"fast.cc", "#include \"harness.cc\"\n"}};
  for (const fs::path& file : files) {
    if (file.extension() != ".cpp") continue;
    const std::string name = file.filename();
    unity[name.ends_with("Slow.cpp") ? "slow.cc" : "fast.cc"] +=
        fmt::format("#include \"{}\"\n", name);
  }
  return unity;
}

class Build {
 public:
  Build(const ArrayConfig& config, const RtlOptions& options)
      : config_(config), options_(options) {}

  fs::path library() const {
    const Words ingredients =
        Words{version_} + verilate_ + compile_ + defines_ + words_of(rtl_) + words_of(harness_);
    return cached(cache_, ".so", ingredients, [&](const fs::path& folder) { return make(folder); });
  }

 private:
  std::string make(const fs::path& folder) const {
    finish(start({"g++", "--version"}));
    announce();
    write_sources(rtl_, folder / "rtl");
    write_sources(harness_, folder);
    // Standard output has only statistics.
    const std::string warnings =
        finish(start(verilate_ + compile_order(rtl_, "rtl"), folder)).errors;
    if (!warnings.empty() && options_.rtl_dir && options_.on_notice)
      options_.on_notice("Verilator warns:\n" + quoted_log(warnings));
    if (const auto cause = wrong_port(folder / "Vsystolic_array.h", config_))
      throw InputError("{} must keep the ports of systolic_array, but {}", subject(), *cause);
    write_sources(unity_files(folder), folder);

    std::string root = finish(start({"verilator", "--getenv", "VERILATOR_ROOT"})).output;
    root.erase(root.find_last_not_of('\n') + 1);
    const Words compile =
        compile_ + Words{"-I" + root + "/include", "-I" + root + "/include/vltstd"};
    Process fast = start(compile + defines_ + Words{"-O2", "fast.cc"}, folder);
    Process slow = start(compile + defines_ + Words{"-O0", "slow.cc"}, folder);
    // Only the writing of waves spends time in the run-time library.
    const fs::path runtime =
        runtime_object(compile + Words{options_.waves ? "-O1" : "-O0", "runtime.cc"});
    finish(std::move(fast));
    finish(std::move(slow));
    finish(start({"g++", "-shared", "-pthread", "fast.o", "slow.o", runtime, "-o", "array.so"},
                 folder));
    return "array.so";
  }

  fs::path runtime_object(const Words& command) const {
    const Words ingredients = command + Words{version_, harness_.at("runtime.cc")};
    return cached(cache_, ".o", ingredients, [&](const fs::path& folder) {
      write_sources(harness_, folder);
      finish(start(command, folder));
      return "runtime.o";
    });
  }

  void announce() const {
    if (!options_.on_notice) return;
    if (config_.rows * config_.cols > kQuickBuildPes) {
      options_.on_notice("This array is larger than 64x64, so its RTL build will be long.");
    }
    options_.on_notice(
        fmt::format("Building the {}x{} {} {} RTL{} with Verilator, once; it is kept in {}",
                    config_.rows, config_.cols, name_of(config_.dataflow), name_of(config_.format),
                    options_.waves ? " for waves" : "", cache_.string()));
  }

  Process::Result finish(Process&& process) const {
    Process::Result result = process.wait();
    if (result.succeeded) return result;
    throw InputError("{} does not build:\n{}", subject(), quoted_log(result.errors));
  }

  std::string subject() const {
    return options_.rtl_dir ? "the RTL in " + options_.rtl_dir->string() : "the RTL";
  }

  // With the paths of the user's files, and not those of their copies.
  std::string quoted_log(const std::string& log) const {
    return boost::replace_all_copy(log.substr(0, kMaxLogBytes), " rtl/",
                                   " " + (options_.rtl_dir.value_or("rtl") / "").string());
  }

  const ArrayConfig& config_;
  const RtlOptions& options_;
  const Sources rtl_ = rtl_sources(options_.rtl_dir);
  const Sources harness_ = harness_sources();
  const fs::path cache_ = options_.cache_dir ? *options_.cache_dir : user_cache_folder();
  const std::string version_ = finish(start({"verilator", "--version"})).output;
  const Words verilate_ = verilator_command(config_, options_.waves.has_value());
  const Words compile_{"g++",
                       "-c",
                       "-w",
                       "-pipe",  // or a killed build leaves its assembly in /tmp
                       "-std=c++17",
                       "-fPIC",
                       "-fvisibility=hidden",
                       fmt::format("-DVM_TRACE={:d}", options_.waves.has_value())};
  const Words defines_{fmt::format("-DROWS={}", config_.rows),
                       fmt::format("-DCOLS={}", config_.cols),
                       fmt::format("-DOPERAND_BYTES={}", bytes_of(config_.format))};
};

}  // namespace

std::map<std::string, Int> rtl_parameters(const ArrayConfig& config) {
  using enum Format;
  constexpr std::array kFormats{int8, int16, fp16, bf16, fp32};  // as in rtl/array_pkg.sv
  return {{"Rows", config.rows},
          {"Cols", config.cols},
          {"OutputStationary", config.dataflow == Dataflow::os},
          {"Format", std::ranges::find(kFormats, config.format) - kFormats.begin()},
          {"MacLatency", config.mac_latency}};
}

Words compile_order(const Sources& rtl, const fs::path& folder) {
  Words paths;
  for (const auto& [name, text] : rtl) {
    if (!name.ends_with('h')) paths.push_back(folder / name);  // headers are only included
  }
  std::stable_partition(paths.begin(), paths.end(),
                        [](auto& path) { return path.ends_with("_pkg.sv"); });
  return paths;
}

HarnessMaker load_verilated(const ArrayConfig& config, const RtlOptions& options) try {
  const fs::path path = Build(config, options).library();
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* maker = library ? dlsym(library, "systole_make_harness") : nullptr;
  if (!maker) throw InputError("{}. Delete that file to have it built again", dlerror());
  return reinterpret_cast<HarnessMaker>(maker);
} catch (const fs::filesystem_error& error) {
  throw InputError("{}: {}", error.path1().string(), error.code().message());
}

}  // namespace systole
