// Tells whether a command would be a bad header, and whether it would be a bad move.
module command_check #(
  parameter int unsigned Format = array_pkg::Int16
) (
  input  logic [isa_pkg::MoveBits-1:0] command_i,
  input  logic [15:0]                  block_bytes_i,
  output logic                         bad_header_o,
  output logic                         bad_move_o
);

  localparam bit Integer = Format == array_pkg::Int8 || Format == array_pkg::Int16;
  localparam int unsigned Loops = 6;
  localparam logic [1:0] InOperand = 2'(array_pkg::operand_width(Format) / 8 - 1);

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::header_t header;
  isa_pkg::move_t move;
  // verilator lint_on UNUSEDSIGNAL
  logic [Loops-1:0] bad_loop;
  logic [1:0] in_dram, in_tile;  // the bits of an address that would point inside an element
  logic stores;

  assign header = command_i[isa_pkg::HeaderBits-1:0];
  assign bad_header_o = header.tag != 8'(isa_pkg::HeaderTag) ||
      header.moves > 8'(isa_pkg::QueueDepth) || header.computes > 8'(isa_pkg::QueueDepth) ||
      (header.next_bytes == '0 && header.computes != '0) ||
      32'(block_bytes_i) != isa_pkg::HeaderBytes + isa_pkg::MoveBytes * 32'(header.moves) +
                            isa_pkg::ComputeBytes * 32'(header.computes);

  assign move = command_i;
  assign stores = move.cargo == output_pkg::StoreCargo;
  assign in_dram = stores ? ~(2'b11 << output_pkg::size_log(move.format)) : InOperand;
  assign in_tile = stores ? 2'b11 : InOperand;

  for (genvar i = 0; i < Loops; i++) begin : g_loop
    // verilator lint_off UNUSEDSIGNAL
    logic [36:0] count, stride;
    logic [43:0] dram_stride;
    // verilator lint_on UNUSEDSIGNAL

    move_loop #(
      .Index(i)
    ) u_loop (
      .move_i       (command_i),
      .count_o      (count),
      .dram_stride_o(dram_stride),
      .stride_o     (stride)
    );

    assign bad_loop[i] = count == '0 ||
        ((2'(dram_stride) & in_dram) | (2'(stride) & in_tile)) != '0;
  end

  assign bad_move_o = move.tag != 8'(isa_pkg::MoveTag) || move.run_bytes == '0 || bad_loop != '0 ||
      move.cargo > output_pkg::OperandCargo || move.format > output_pkg::Dlf16 ||
      (stores && (move.format <= output_pkg::Int32) != Integer) ||
      ((2'(move.dram_address) | 2'(move.run_bytes)) & in_dram) != '0 ||
      ((2'(move.address) | 2'(move.bias_address)) & in_tile) != '0;

endmodule
