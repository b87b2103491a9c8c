// Building, caching and waves.
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <fstream>
#include <sstream>

#include "mapper/workload/error.h"
#include "sim/cosim/cache.h"
#include "sim/cosim/verilated_array.h"
#include "sim/model/clocked/cycle_engine.h"
#include "sim/os/output_file.h"
#include "tests/sim/cosim/changed_rtl.h"
#include "tests/sim/cosim/ticks.h"

namespace systole {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::ThrowsMessage;

const ArrayConfig kArray{2, 2};

Int cycles_on(const ArrayFactory& engine, const ArrayConfig& array = kArray) {
  const MatrixProduct product(array, 2, 2, 2);
  return simulate(product.image(), product.hardware, engine).counters.cycles;
}

Int right_cycles(const ArrayConfig& array = kArray) { return cycles_on(cycle_engine(), array); }

std::string text_of(const fs::path& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

template <typename Work>
void in_children(int count, Work work) {
  for (int i = 0; i < count; ++i) {
    if (fork() == 0) _exit(work() ? 0 : 1);
  }
  for (int i = 0, status = -1; i < count; ++i) {
    wait(&status);
    EXPECT_EQ(status, 0);
  }
}

void refuses(const ArrayConfig& array, const RtlOptions& options, const auto& message) {
  EXPECT_THAT([&] { rtl_engine(array, options); }, ThrowsMessage<InputError>(message));
}

TEST(Build, HappensOnceAndAgainAfterAnyChange) {
  ChangedRtl rtl;
  RtlOptions options = rtl.options();
  options.cache_dir = rtl.folder / "empty cache";
  int builds = 0;
  options.on_notice = [&](const std::string& notice) {
    EXPECT_THAT(notice, HasSubstr("Building the 2x2 ws int16 RTL"));
    ++builds;
  };
  EXPECT_EQ(cycles_on(rtl_engine(kArray, options)), right_cycles());
  EXPECT_EQ(cycles_on(rtl_engine(kArray, options)), right_cycles());
  EXPECT_EQ(builds, 1);

  // Verilator's run-time library is there too, and the next build would link it.
  for (const fs::directory_entry& file : fs::directory_iterator(*options.cache_dir)) {
    if (file.path().extension() == ".o") fs::resize_file(file, 100);
  }
  rtl.replace("mac.sv", "Latency - 1;", "Latency + 1;");
  EXPECT_EQ(cycles_on(rtl_engine(kArray, options)), right_cycles() + 2);
  EXPECT_EQ(builds, 2);
}

TEST(Build, IsMadeByOneOfTheProcessesThatWantIt) {
  const ChangedRtl scratch;
  in_children(4, [&] {
    const auto make = [&](const fs::path& folder) {
      std::ofstream(scratch.folder / "log", std::ios::app) << "made";
      std::ofstream file(folder / "file");
      file << "first half, " << std::flush;
      usleep(100'000);
      file << "second half";
      return "file";
    };
    return text_of(cached(scratch.folder, ".txt", {"key"}, make)) == "first half, second half";
  });
  EXPECT_EQ(text_of(scratch.folder / "log"), "made");
}

TEST(Build, IsMadeAgainAfterAnyDamage) {
  const ChangedRtl scratch;
  const OutputSet run_in_progress;  // must not hold back the cache's files
  int builds = 0;
  const auto product = [&] {
    return cached(scratch.folder, ".txt", {"key"}, [&](const fs::path& folder) {
      ++builds;
      std::ofstream(folder / "file") << "the product";
      return "file";
    });
  };
  const std::vector<void (*)(const fs::path&)> damages{
      [](const fs::path& file) { fs::resize_file(file, 5); },
      [](const fs::path& file) { fs::resize_file(file, 0); },
      [](const fs::path& file) { std::fstream(file).seekp(3).put('!'); },
      [](const fs::path& file) { fs::remove(file); },
      [](const fs::path& file) { fs::remove(file), fs::create_directories(file / "folder"); }};
  const std::string path = product();
  for (const std::string& file : {path, path + ".sum"}) {
    for (const auto damage : damages) {
      builds = 0;
      damage(file);
      EXPECT_EQ(text_of(product()), "the product");
      product();
      EXPECT_EQ(builds, 1);
    }
  }
}

TEST(Build, ThatWasKilledIsTidiedByAnyOther) {
  const ChangedRtl scratch;
  const fs::path cache = scratch.folder / "cache";
  const auto die = [](const fs::path& folder) -> std::string {
    std::ofstream(folder / "large") << "half";
    _exit(0);
  };
  const auto builds = [&] {
    const auto is_build = [](const fs::directory_entry& entry) { return entry.is_directory(); };
    return std::ranges::count_if(fs::directory_iterator(cache), is_build);
  };
  in_children(1, [&] { return cached(cache, ".txt", {"killed"}, die).empty(); });
  EXPECT_EQ(builds(), 1);
  cached(cache, ".txt", {"other"}, [&](const fs::path& folder) {
    EXPECT_EQ(builds(), 1);
    std::ofstream(folder / "file") << "whole";
    return "file";
  });
  EXPECT_EQ(builds(), 0);
}

TEST(Build, DoesNotTakeStatisticsForAWarning) {
  ChangedRtl rtl;
  rtl.replace("systolic_array.sv", "beat_i,", "beat_i, en_i,");  // which ends the build early
  rtl.write(
      "verilator",
      "#!/bin/sh\necho '- Verilator: Walltime 0.1 s'\nPATH=${PATH#*:} exec verilator \"$@\"\n");
  fs::permissions(rtl.folder / "verilator", fs::perms::owner_all);
  const std::string path = getenv("PATH");
  setenv("PATH", (rtl.folder.string() + ':' + path).c_str(), 1);
  RtlOptions options = rtl.options();
  std::vector<std::string> notices;
  options.on_notice = [&](const std::string& notice) { notices.push_back(notice); };
  refuses(kArray, options, HasSubstr("en_i"));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("Building")));
  setenv("PATH", path.c_str(), 1);
}

TEST(Build, ServesForkedChildren) {
  const ArrayFactory engine = rtl_engine(kArray, {});
  EXPECT_EQ(cycles_on(engine), right_cycles());
  in_children(2, [&] { return cycles_on(engine) == right_cycles(); });
}

TEST(Build, GivesArraysThatOutliveEachOther) {
  const ArrayMaker make_array = verilated_arrays(kArray, {});
  const std::unique_ptr<Array> first = make_array(kArray);
  EXPECT_EQ(cycles_on(clocked_engine(make_array)), right_cycles());
  EXPECT_THAT(first->tick(ArrayInputs(kArray), {}).valid, ElementsAre(0, 0));
}

TEST(Build, WarnsOfALongOneFirstAndQuotesSyntaxErrors) {
  ChangedRtl rtl;
  rtl.replace("mac.sv", "endmodule", "end module");
  RtlOptions options = rtl.options();
  std::vector<std::string> notices;
  options.on_notice = [&](const std::string& notice) { notices.push_back(notice); };
  refuses({65, 64}, options, HasSubstr(rtl.folder / "mac.sv:"));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("will be long"), HasSubstr("Building")));
}

TEST(Build, RefusesAModuleThatIsDefinedTwice) {
  const ChangedRtl rtl;
  rtl.write("backup_mac.sv", text_of(rtl.folder / "mac.sv"));
  refuses(kArray, rtl.options(), AllOf(HasSubstr("/mac.sv:"), HasSubstr("/backup_mac.sv:")));
}

TEST(Build, NamesAChangedPortAndPassesOnWarnings) {
  for (const auto& [from, to, cause] : std::vector<std::array<std::string, 3>>{
           {"beat_i,", "beat_i, en_i,", "nothing drives its input en_i"},
           {"[Cols*32-1:0]", "[Cols*40-1:0]", "sum_o has 80 bits, not 64"},
           {"sum_valid_o\n", "sum_vaild_o\n", "it has no port sum_valid_o"}}) {
    ChangedRtl rtl;
    rtl.replace("systolic_array.sv", from, to);
    RtlOptions options = rtl.options();
    std::string notices;
    options.on_notice = [&](const std::string& notice) { notices += notice; };
    refuses(kArray, options, HasSubstr(cause));
    EXPECT_EQ(notices.find("IMPLICIT") != std::string::npos, to == "sum_vaild_o\n") << notices;
  }
}

TEST(Build, TakesAnArrayWithNoPortsForZeroPoints) {
  ChangedRtl rtl;
  for (const std::string side : {"row", "col"}) {
    rtl.replace("systolic_array.sv", "input  logic [7:0]                   " + side + "_zero_i,",
                "");
    rtl.replace("systolic_array.sv", side + "_zero_i", "8'd0");
  }
  MatrixProduct product({2, 2, Dataflow::ws, Format::int8}, 2, 2, 2);
  const ArrayFactory engine = rtl_engine(product.hardware.array, rtl.options(true));
  EXPECT_NO_THROW(simulate(product.image(), product.hardware, engine));
  product.program.weight_zero = 1;
  EXPECT_THAT([&] { simulate(product.image(), product.hardware, engine); },
              ThrowsMessage<CheckError>(HasSubstr("needs row_zero_i and col_zero_i")));
}

TEST(Build, NamesWhatIsMissing) {
  const ChangedRtl rtl;
  RtlOptions options = rtl.options();
  options.cache_dir = rtl.folder / "mac.sv/cache";
  refuses(kArray, options, HasSubstr("XDG_CACHE_HOME"));
  refuses(kArray, {.rtl_dir = rtl.folder / "nowhere"}, HasSubstr("no systolic_array.sv"));

  options.cache_dir = rtl.folder / "cache";
  const std::string path = getenv("PATH");
  setenv("PATH", rtl.folder.c_str(), 1);
  refuses(kArray, options, HasSubstr("apt install verilator"));
  rtl.write("verilator", "#!/bin/sh\n");
  fs::permissions(rtl.folder / "verilator", fs::perms::owner_all);
  refuses(kArray, options, HasSubstr("apt install g++"));
  setenv("PATH", path.c_str(), 1);
}

TEST(Build, KeepsTheRtlFromEndingTheProcessOrPrintingIntoTheReport) {
  ChangedRtl rtl;
  rtl.replace(
      "systolic_array.sv", "endmodule",
      "always @(posedge clk_i) if (beat_i) begin $display(\"hello\"); $stop; end endmodule");
  const ArrayFactory engine = rtl_engine(kArray, rtl.options());
  const Int first_beat = tick_cycles({kArray, 2, 2, 2}).at(kArray.rows);
  testing::internal::CaptureStdout();
  EXPECT_THAT([&] { cycles_on(engine); },
              ThrowsMessage<CheckError>(AllOf(HasSubstr(fmt::format("cycle {},", first_beat)),
                                              HasSubstr("systolic_array.sv:"))));
  EXPECT_THAT(testing::internal::GetCapturedStdout(), IsEmpty());
}

// The cycles in which a one-bit signal rises.
std::vector<Int> rises_of(const std::string& signal, const std::string& vcd) {
  std::istringstream words(vcd);
  std::string code;
  for (std::string word; words >> word && word != signal;) code = word;
  std::vector<Int> rises;
  Int time = 0;
  for (std::string line; std::getline(words, line);) {
    if (line.starts_with('#')) time = std::stol(line.substr(1));
    if (line == "1" + code) rises.push_back(time / 1000);
  }
  return rises;
}

TEST(Waves, FollowEachOtherAndReachAMismatch) {
  ChangedRtl rtl;
  rtl.replace("mac.sv", "Latency - 1;", "Latency;");
  RtlOptions options = rtl.options();
  options.waves = rtl.folder / "out/waves.vcd";
  const ArrayConfig array{5, 13};
  const std::vector<Int> ticks = tick_cycles({array, 2, 2, 2});
  const Int first_beat = ticks.at(5), first_sums = ticks.at(23), length = ticks.back() + 2;
  {
    const ArrayFactory engine = rtl_engine(array, options);
    EXPECT_EQ(cycles_on(engine, array), right_cycles(array) + 1);
    cycles_on(engine, array);
    const std::string vcd = text_of(*options.waves);
    EXPECT_THAT(rises_of("beat_i", vcd), ElementsAre(first_beat, length + first_beat));
    EXPECT_THAT(vcd, AllOf(HasSubstr("stationary_q"), Not(HasSubstr("g_row[1]"))));
  }

  options.lockstep = true;
  const ArrayFactory engine = rtl_engine(array, options);
  EXPECT_THAT([&] { cycles_on(engine, array); },
              ThrowsMessage<CheckError>(HasSubstr(fmt::format("cycle {},", first_sums))));
  EXPECT_EQ(rises_of("clk_i", text_of(*options.waves)).back(), first_sums + 8);

  options.waves = rtl.folder;
  refuses(array, options, HasSubstr("cannot be written"));
}

}  // namespace
}  // namespace systole
