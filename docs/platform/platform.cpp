// A CPU, a bus, a memory and the accelerator. The CPU runs one layer on it, and checks the output.
#include <iostream>

#include "bus.h"
#include "mapper/lower/emit.h"
#include "mapper/search/search.h"
#include "memory.h"
#include "sim/golden/check.h"
#include "sim/io/hardware_file.h"
#include "sim/model/accelerator.h"
#include "sim/model/transaction/transaction_engine.h"
#include "sim/run/generate.h"

using namespace systole;

class Cpu : public sc_core::sc_module {
 public:
  Cpu(const sc_core::sc_module_name& name, Image image)
      : sc_module(name),
        output(image.output_format, {image.output.size() / bytes_of(image.output_format)}),
        image_(std::move(image)) {
    SC_THREAD(run);
  }

  tlm_utils::simple_initiator_socket<Cpu> socket{"socket"};
  sc_core::sc_in<bool> interrupt{"interrupt"};
  Tensor output;

 private:
  SC_HAS_PROCESS(Cpu);

  void run() {
    using namespace registers;
    access(tlm::TLM_WRITE_COMMAND, 0, image_.memory);
    write(kProgramLow, image_.program_address);
    write(kProgramHigh, image_.program_address >> 32);
    write(kProgramBytes, image_.program_bytes);
    write(kControl, kStart | kInterruptEnable);
    wait(interrupt.posedge_event());

    const auto fault = static_cast<Fault>(read(kStatus) >> kFaultShift);
    write(kStatus, kDone);
    std::cout << sc_core::sc_time_stamp() << ": " << read(kCounters) << " cycles, fault "
              << name_of(fault) << '\n';
    access(tlm::TLM_READ_COMMAND, image_.output.begin, output.bytes());
  }

  std::uint32_t read(Int offset) { return access_register(tlm::TLM_READ_COMMAND, offset, 0); }
  void write(Int offset, Int word) { access_register(tlm::TLM_WRITE_COMMAND, offset, word); }
  std::uint32_t access_register(tlm::tlm_command command, Int offset, std::uint32_t word) {
    access(command, Bus::kRegisters + offset, std::as_writable_bytes(std::span(&word, 1)));
    return word;
  }

  void access(tlm::tlm_command command, std::uint64_t address, std::span<std::byte> bytes) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(bytes.data()));
    payload.set_data_length(bytes.size());
    payload.set_streaming_width(bytes.size());
    sc_core::sc_time delay;
    socket->b_transport(payload, delay);
    if (payload.is_response_error()) SC_REPORT_ERROR("cpu", payload.get_response_string().c_str());
    wait(delay);
  }

  Image image_;
};

int sc_main(int /*argc*/, char* /*argv*/[]) {
  const Hardware hardware = load_hardware("edge", {});
  const ConvAxis axis{.input = 16, .kernel = 4, .stride = 2, .pad_before = 1, .pad_after = 1};
  const Convolution conv{
      .transposed = true, .channels = 64, .filters = 32, .axes = {{{}, axis, axis}}};
  const LayerData data = layer_data(conv_layer("up", conv, 2), hardware, /*seed=*/1);
  const Program program = emit(conv, best_mapping(conv, hardware).mapping, hardware, data.finish);

  Cpu cpu("cpu", assemble(program, hardware, data.operands));
  Bus bus("bus");
  Memory memory("memory", 1 << 20);
  Accelerator accelerator("accelerator", hardware, sc_core::sc_time(1.25, sc_core::SC_NS),
                          transaction_engine());
  sc_core::sc_signal<bool> interrupt("interrupt");
  cpu.socket.bind(bus.initiators);
  accelerator.memory_socket.bind(bus.initiators);
  bus.memory.bind(memory.socket);
  bus.registers.bind(accelerator.register_socket);
  accelerator.interrupt.bind(interrupt);
  cpu.interrupt.bind(interrupt);
  sc_core::sc_start();

  const auto wrong = check_output(conv, data.operands, data.finish, cpu.output);
  std::cout << wrong.value_or("the output is right") << '\n';
  return wrong ? 1 : 0;
}
