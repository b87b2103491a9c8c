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

Words verilator_command(const RtlDesign& design, bool waves) {
  Words command =
      Words{"verilator", "-f", "verilator.f", "--top-module", design.top} + design.flags;
  if (waves) command.emplace_back("--trace");
  for (const auto& [name, value] : design.parameters) {
    command.push_back(fmt::format("-G{}='d{}", name, value));  // unsized, to suit any width
  }
  return command;
}

Words definitions(const RtlDesign& design) {
  Words words;
  for (const auto& [name, value] : design.macros)
    words.push_back(fmt::format("-D{}={}", name, value));
  return words;
}

// Gathers Verilator's output into one file for the code that runs in every cycle and one for the
// rest, which is not worth optimising. Each file more would parse Verilator's headers again.
Sources unity_files(const fs::path& folder, const std::string& harness) {
  const std::set<fs::path> files{fs::directory_iterator(folder), fs::directory_iterator()};
  Sources unity{{"fast.cc", fmt::format("#include \"{}\"\n", harness)}};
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
  Build(const RtlDesign& design, const RtlOptions& options) : design_(design), options_(options) {}

  fs::path library() const {
    const Words ingredients =
        Words{version_} + verilate_ + compile_ + defines_ + words_of(rtl_) + words_of(harness_);
    return cached(cache_, ".so", ingredients, [&](const fs::path& folder) { return make(folder); });
  }

 private:
  Process start(Words command, const fs::path& folder = {}) const {
    return {std::move(command), {.needed_by = design_.needed_by, .folder = folder}};
  }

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
    if (const auto cause = wrong_port(folder / ("V" + design_.top + ".h"), design_))
      throw InputError("{} must keep the ports of {}, but {}", subject(), design_.top, *cause);
    write_sources(unity_files(folder, design_.harness), folder);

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
    finish(start({"g++", "-shared", "-pthread", "fast.o", "slow.o", runtime, "-o", "model.so"},
                 folder));
    return "model.so";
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
    if (!design_.caution.empty()) options_.on_notice(design_.caution);
    options_.on_notice(fmt::format("Building the {}{} with Verilator, once; it is kept in {}",
                                   design_.title, options_.waves ? " for waves" : "",
                                   cache_.string()));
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

  const RtlDesign& design_;
  const RtlOptions& options_;
  const Sources rtl_ = rtl_sources(options_.rtl_dir);
  const Sources harness_ = harness_sources();
  const fs::path cache_ = options_.cache_dir ? *options_.cache_dir : user_cache_folder();
  const std::string version_ = finish(start({"verilator", "--version"})).output;
  const Words verilate_ = verilator_command(design_, options_.waves.has_value());
  const Words compile_{"g++",
                       "-c",
                       "-w",
                       "-pipe",  // or a killed build leaves its assembly in /tmp
                       "-std=c++17",
                       "-fPIC",
                       "-fvisibility=hidden",
                       fmt::format("-DVM_TRACE={:d}", options_.waves.has_value())};
  const Words defines_ = definitions(design_);
};

}  // namespace

Words compile_order(const Sources& rtl, const fs::path& folder) {
  Words paths;
  for (const auto& [name, text] : rtl) {
    if (!name.ends_with('h')) paths.push_back(folder / name);  // headers are only included
  }
  std::ranges::stable_sort(paths, {}, [](const std::string& path) {
    return std::pair(!path.ends_with("_pkg.sv"), std::ranges::count(path, '/'));
  });
  return paths;
}

void* load_verilated(const RtlDesign& design, const RtlOptions& options) try {
  const fs::path path = Build(design, options).library();
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* maker = library ? dlsym(library, design.maker.c_str()) : nullptr;
  if (!maker) throw InputError("{}. Delete that file to have it built again", dlerror());
  return maker;
} catch (const fs::filesystem_error& error) {
  throw InputError("{}: {}", error.path1().string(), error.code().message());
}

}  // namespace systole
