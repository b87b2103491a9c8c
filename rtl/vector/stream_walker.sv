// Counts through a nest of loops, and gives each stream's offset in elements. After the last turn
// it is at the first again. An offset leaves the scratchpad long before it could wrap.
module stream_walker #(
  localparam int unsigned Loops   = vector_pkg::Loops,
  localparam int unsigned Streams = isa_pkg::Streams
) (
  input  logic                        clk_i,
  input  logic                        start_i,
  input  logic                        next_i,
  input  logic [Loops*32-1:0]         counts_i,      // the outermost is lowest
  input  logic [Streams*Loops*32-1:0] strides_i,     // likewise, for each stream
  output logic [Streams*32-1:0]       offsets_o,
  output logic                        last_block_o,  // the innermost loop is at its last turn
  output logic                        last_o         // all are
);

  logic [Loops-1:0] at_last_turn, changes;
  logic [1:0] turning;  // the outermost loop that changes

  assign last_block_o = at_last_turn[Loops-1];
  assign last_o = &at_last_turn;
  assign turning = 2'(Loops - $countones(changes));

  for (genvar i = 0; i < Loops; i++) begin : g_loop
    logic [31:0] turn_q;  // from 1

    assign at_last_turn[i] = turn_q == counts_i[32*i+:32];
    assign changes[i] = ~at_last_turn >> (i + 1) == '0;

    always_ff @(posedge clk_i) begin
      if (start_i) turn_q <= 32'd1;
      else if (next_i && changes[i]) turn_q <= at_last_turn[i] ? 32'd1 : turn_q + 32'd1;
    end
  end

  for (genvar s = 0; s < Streams; s++) begin : g_stream
    logic [Loops*32-1:0] strides, starts_q;  // of each loop's turn
    logic [31:0] next_offset;

    assign strides = strides_i[s*Loops*32+:Loops*32];
    assign next_offset = starts_q[32*turning+:32] + strides[32*turning+:32];
    assign offsets_o[32*s+:32] = starts_q[32*(Loops-1)+:32];

    always_ff @(posedge clk_i) begin
      if (start_i || (next_i && last_o)) begin
        starts_q <= '0;
      end else if (next_i) begin
        for (int i = 0; i < Loops; i++) begin
          if (changes[i]) starts_q[32*i+:32] <= next_offset;
        end
      end
    end
  end

endmodule
