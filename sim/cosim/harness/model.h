#pragma once

#include <initializer_list>
#include <ostream>
#include <utility>

#include "verilated.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

// What the harnesses of the array and of the chip have in common.
namespace systole {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "ports are copied as bytes");

// Verilator gives a port a type that depends on its width, but always the same layout.
template <typename Port>
unsigned char* bytes_of(Port& port) {
  return reinterpret_cast<unsigned char*>(&port);
}

struct Context : VerilatedContext {
  Context() {
    threads(1);  // Verilator would start a thread for each core, and a forked child would lack them
    randReset(2);  // random bits, the same in every run, so that a missing reset shows
    randSeed(1);
    traceEverOn(VM_TRACE);
  }
};

#if VM_TRACE
struct StreamFile : VerilatedVcdFile {
  explicit StreamFile(std::ostream* to) : stream(to) {}
  bool open(const std::string& /*name*/) override { return true; }
  void close() override {}
  ssize_t write(const char* bytes, ssize_t count) override {
    stream->write(bytes, count);
    return count;
  }

  std::ostream* stream;
};
#endif

// A Verilated top level with the ports clk_i and rst_ni, and its waves.
template <typename Top>
class Model {
 public:
  using Scopes =
      std::initializer_list<std::pair<int, const char*>>;  // levels below each; none: all

  Model([[maybe_unused]] std::ostream* waves, [[maybe_unused]] Scopes scopes) {
#if VM_TRACE
    if (!waves) return;
    for (const auto& [levels, scope] : scopes) vcd_.dumpvars(levels, scope);
    file_.stream = waves;
    top_.trace(&vcd_, 99);
    vcd_.open("waves");
#endif
  }

  ~Model() { enter(); }

  Top& top() { return top_; }

  void reset() {
    enter();
    context_.assertOn(false);
    for (const int level : {1, 0}) {
      top_.rst_ni = top_.clk_i = level;
      top_.eval();
    }
    top_.clk_i = 1;  // for registers whose reset is synchronous
    top_.eval();
    top_.rst_ni = 1;
    context_.assertOn(true);
  }

  // A cycle starts just after a rising edge, and lasts a nanosecond in the waves.
  void fall(std::uint64_t cycle) {
    enter();
    context_.time(1000 * cycle);
#if VM_TRACE
    top_.eval();
    if (vcd_.isOpen()) vcd_.dump(1000 * cycle);
#endif
    top_.clk_i = 0;
    top_.eval();
#if VM_TRACE
    if (vcd_.isOpen()) vcd_.dump(1000 * cycle + 500);
#endif
  }

  void rise() {
    top_.clk_i = 1;
    top_.eval();
  }

  void flush_waves() {
#if VM_TRACE
    vcd_.flush();
#endif
  }

 private:
  // Verilator finds its context through a global, which another model may have set since.
  void enter() { Verilated::threadContextp(&context_); }

  Context context_;
  Top top_{&context_};
#if VM_TRACE
  StreamFile file_{nullptr};
  VerilatedVcdC vcd_{&file_};
#endif
};

}  // namespace systole
