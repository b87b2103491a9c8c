#pragma once

#include <deque>
#include <optional>
#include <random>
#include <span>

#include "sim/cosim/chip/dram_device.h"

namespace systole {

struct MemoryOptions {
  // With a seed, every channel stalls and every answer is late at random, unwanted bytes are noise,
  // and a write's address and data wait for each other in one of the ways that AXI allows.
  std::optional<std::uint64_t> stall_seed{};
  Range failing{};  // a burst that wants any of these bytes gets an error, as past the memory's end
};

// An AXI4 slave. It takes every request at once, and answers after the latency, a beat a cycle.
class AxiMemory {
 public:
  AxiMemory(std::span<std::byte> bytes, const DramConfig& dram, Int bus_bytes,
            const MemoryOptions& options);

  // Sets its wires for this cycle, given the master's, and acts on the handshakes.
  void serve(MemoryBus& bus, Int cycle);

  void restart() { device_.restart(); }  // for a new program

  // Whether the master has an answer coming, whatever it does.
  bool owes_answers() const { return !reads_.empty() || !responses_.empty(); }
  const Counters& traffic() const { return device_.traffic(); }

 private:
  enum class WriteOrder { any, together, address_first, data_first };
  struct Request {
    AxiBurst burst;
    bool fails;
    Int first_answer;  // the earliest cycles for these
    Int last_answer;
    Int beats_done = 0;
  };

  void set_readies(MemoryBus& bus);
  void answer_read(MemoryBus::Channel& r, Int cycle);
  void answer_write(MemoryBus::Channel& b, Int cycle);
  void write(Int cycle);
  Request accept(const MemoryBus::Burst& wires, bool writes, Int cycle);
  Int after_latency(Int cycle);
  bool stalls();

  std::span<std::byte> bytes_;
  Int bus_bytes_;
  Int latency_;
  MemoryOptions options_;
  DramDevice device_;
  std::mt19937_64 random_;
  WriteOrder order_ = WriteOrder::any;
  std::uint64_t stalls_in_8_ = 0;
  std::deque<Request> reads_, writes_, responses_;
  std::deque<MemoryBus::Beat> write_beats_;           // that came before their address
  bool read_waits_ = false, response_waits_ = false;  // for the master's ready
};

}  // namespace systole
