#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "sim/cosim/verilate.h"
#include "sim/os/process.h"

namespace systole {

// A copy of the RTL to change, in a folder that goes away with it.
class ChangedRtl {
 public:
  ChangedRtl() { write_sources(sources_, folder); }
  ~ChangedRtl() { std::filesystem::remove_all(folder); }

  void replace(const std::string& file, const std::string& from, const std::string& to) {
    std::string& text = sources_.at(file);
    const std::size_t at = text.find(from);
    ASSERT_NE(at, std::string::npos) << file << " no longer has: " << from;
    write(file, text.replace(at, from.size(), to));
  }
  void write(const std::string& file, const std::string& text) const {
    write_sources({{file, text}}, folder);
  }

  // Puts Yosys's netlist in the place of a top level. Yosys might read the sources otherwise than
  // Verilator does.
  void synthesize(const RtlDesign& design) const {
    std::string settings;
    std::string declarations;
    for (const auto& [name, value] : design.parameters) {
      settings += fmt::format(" -chparam {} {}", name, value);
      declarations += fmt::format("parameter {} = 0; ", name);
    }
    const std::string script = fmt::format(
        "read_verilog -sv -defer {0}; hierarchy -top {1} {2}; synth -flatten -noalumacc -noshare "
        "-run :fine; opt_clean -purge; rename -top {1}; write_verilog -noattr /dev/stdout",
        fmt::join(compile_order(sources_, "."), " "), design.top, settings);
    auto [succeeded, netlist, errors] =
        Process({"yosys", "-qq", "-p", script}, {.needed_by = "this test", .folder = folder})
            .wait();
    ASSERT_TRUE(succeeded) << errors;
    write(design.top + ".sv", netlist.insert(netlist.rfind("endmodule"), declarations));
  }

  RtlOptions options(bool lockstep = false) const {
    return {.rtl_dir = folder, .lockstep = lockstep};
  }

  // The space must do no harm.
  const std::filesystem::path folder = SYSTOLE_TEST_FOLDER "/my rtl " + std::to_string(getpid());

 private:
  Sources sources_ = rtl_sources(std::nullopt);
};

}  // namespace systole
