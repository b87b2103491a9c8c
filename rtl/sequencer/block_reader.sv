// Puts a block's beats together into commands. Each is given for one cycle, after its last beat.
module block_reader #(
  parameter int unsigned BeatBytes = 4
) (
  input  logic                            clk_i,
  input  logic                            rst_ni,
  input  logic                            start_i,  // the next beat is a block's first
  input  logic                            beat_i,
  input  logic [8*BeatBytes-1:0]          data_i,
  input  logic [7:0]                      moves_i,  // of the block, from the cycle after its header
  output logic                            header_o,
  output logic                            move_o,
  output logic                            compute_o,
  output logic [isa_pkg::ComputeBits-1:0] command_o
);

  localparam int unsigned MostBeats = isa_pkg::ComputeBytes / BeatBytes;

  // verilator lint_off UNUSEDSIGNAL
  logic [8*isa_pkg::ComputeBytes-1:0] command_q;  // ends in spare bits
  // verilator lint_on UNUSEDSIGNAL
  logic [7:0] beat_q, index_q;  // of the command, and of that in the block
  logic [31:0] bytes;
  logic is_header, is_move, ends;

  assign is_header = index_q == '0;
  assign is_move = !is_header && index_q <= moves_i;
  assign bytes = is_header ? isa_pkg::HeaderBytes : is_move ? isa_pkg::MoveBytes
                                                            : isa_pkg::ComputeBytes;
  assign ends = beat_i && 32'(beat_q) == bytes / BeatBytes - 1;
  assign command_o = command_q[isa_pkg::ComputeBits-1:0];

  always_ff @(posedge clk_i) begin
    if (beat_i) begin
      for (int i = 0; i < MostBeats; i++) begin
        if (beat_q == 8'(i)) command_q[8*BeatBytes*i+:8*BeatBytes] <= data_i;
      end
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {beat_q, index_q, header_o, move_o, compute_o} <= '0;
    end else begin
      beat_q    <= start_i || ends ? '0 : beat_q + 8'(beat_i);
      index_q   <= start_i ? '0 : index_q + 8'(ends);
      header_o  <= ends && is_header;
      move_o    <= ends && is_move;
      compute_o <= ends && !is_header && !is_move;
    end
  end

endmodule
