// Times the first build of a 24x24 array in each format, and the rtl engine beside its bare array.
// Then the same for whole chips, on layers as they are mapped.
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>

#include "sim/cosim/chip_engine.h"
#include "sim/cosim/verilated_array.h"
#include "sim/io/hardware_file.h"
#include "sim/io/workload_file.h"
#include "sim/run/generate.h"
#include "sim/run/run.h"
#include "tests/support/matrix_product.h"

namespace systole {
namespace {

// What this process and the programs that it has run have used.
double cpu_seconds() {
  double seconds = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval time : {usage.ru_utime, usage.ru_stime}) {
      seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
    }
  }
  return seconds;
}

template <typename Work>
double cpu_seconds_of(Work work) {
  const double start = cpu_seconds();
  work();
  return cpu_seconds() - start;
}

// Keeps the inputs, so that the bare array can be given the very same work.
struct Recorder : Array {
  Recorder(std::unique_ptr<Array> recorded, std::vector<ArrayInputs>& to)
      : array(std::move(recorded)), tape(to) {}
  const ArrayOutputs& tick(const ArrayInputs& inputs, Moment moment) override {
    return array->tick(tape.emplace_back(inputs), moment);
  }

  std::unique_ptr<Array> array;
  std::vector<ArrayInputs>& tape;
};

// An empty cache each time, so that every build includes Verilator's run-time library.
const RtlOptions kOptions{.cache_dir = std::filesystem::temp_directory_path() /
                                       fmt::format("systole-bench-{}", getpid())};

// The seconds on the clock, and those of the CPU.
template <typename Build>
std::string time_build(Build build) {
  const auto start = std::chrono::steady_clock::now();
  const double cpu = cpu_seconds_of(build);
  const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - start;
  return fmt::format("{:9.1f} {:9.1f}", waited.count(), cpu);
}

void measure(const ArrayConfig& config) {
  ArrayMaker make_array;
  const std::string build = time_build([&] { make_array = verilated_arrays(config, kOptions); });

  const Int side = is_integer(config.format) ? 384 : 192;
  MatrixProduct product(config, side, side, side);
  product.randomize(1);
  const auto run = [&](const ArrayFactory& engine) {
    simulate(product.image(), product.hardware, engine);
  };
  std::vector<ArrayInputs> tape;
  run(clocked_engine([&](auto&) { return std::make_unique<Recorder>(make_array(config), tape); }));

  const ArrayFactory engine = rtl_engine(config, kOptions);
  const std::unique_ptr<Array> array = make_array(config);
  double whole = 1e9;
  double bare = 1e9;
  for (int repeat = 0; repeat < 3; ++repeat) {
    whole = std::min(whole, cpu_seconds_of([&] { run(engine); }));
    bare = std::min(bare, cpu_seconds_of([&] {
                      for (const ArrayInputs& inputs : tape) array->tick(inputs, {});
                    }));
  }
  std::filesystem::remove_all(*kOptions.cache_dir);

  const auto cycles = static_cast<double>(tape.size());
  fmt::print("{} {:5} {} {:13.0f} {:14.0f} {:6.2f}\n", name_of(config.dataflow),
             name_of(config.format), build, cycles / whole, cycles / bare, bare / whole);
}

// On all of DCGAN, and on its slowest layer.
void measure_chip(const std::string& name) {
  const Hardware hardware = load_hardware(name);
  std::optional<ChipEngine> chip;
  const std::string build = time_build([&] { chip.emplace(hardware, kOptions); });
  std::filesystem::remove_all(*kOptions.cache_dir);

  double cycles = 0, seconds = 0, slowest = 1e9;
  for (LayerResult& result : map_workload(load_workload("dcgan"), hardware).layers) {
    const LayerData data = layer_data(result.layer, hardware, 1);
    result.finish = data.finish;
    Image image = assemble(program_of(result, hardware), hardware, data.operands);
    double counted = 0;
    const double taken = cpu_seconds_of(
        [&] { counted = static_cast<double>(chip->simulate(image).counters.cycles); });
    cycles += counted;
    seconds += taken;
    slowest = std::min(slowest, counted / taken);
  }
  fmt::print("{:8} {} {:13.0f} {:14.0f}\n", name, build, cycles / seconds, slowest);
}

}  // namespace
}  // namespace systole

int main() {
  using enum systole::Dataflow;
  using enum systole::Format;
  fmt::print("24x24     build, s    CPU, s  rtl cycles/s  bare cycles/s  ratio\n");
  for (const auto& [dataflow, format] :
       {std::pair{ws, int8}, {ws, int16}, {os, int16}, {is, fp16}, {ws, bf16}, {os, fp32}}) {
    systole::measure({24, 24, dataflow, format});
  }
  fmt::print("\nchip      build, s    CPU, s      cycles/s  slowest layer\n");
  for (const char* name : {"edge", "asv"}) systole::measure_chip(name);
}
