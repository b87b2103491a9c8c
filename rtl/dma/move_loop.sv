// The fields of one of a move's loops. Yosys cannot select them inside a generate block.
module move_loop #(
  parameter int unsigned Index = 0
) (
  input  logic [isa_pkg::MoveBits-1:0] move_i,
  output logic [36:0]                  count_o,
  output logic [43:0]                  dram_stride_o,
  output logic [36:0]                  stride_o
);

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::move_t move;
  // verilator lint_on UNUSEDSIGNAL
  isa_pkg::loop_t loop;

  assign move = move_i;
  assign loop = isa_pkg::LoopBits'(move.loop_items >> Index * isa_pkg::LoopBits);
  assign {count_o, dram_stride_o, stride_o} = {loop.count, loop.dram_stride, loop.stride};

endmodule
