// Keeps a vector command while the queue goes on, and lays out its loops for the walkers.
module vector_command #(
  parameter  int unsigned Lanes      = 1,
  localparam int unsigned Loops      = vector_pkg::Loops,
  localparam int unsigned Streams    = isa_pkg::Streams,
  localparam int unsigned StreamBits = isa_pkg::StreamBits
) (
  input  logic                          clk_i,
  input  logic                          take_i,
  input  logic [isa_pkg::MoveBits-1:0]  word_i,  // of any kind

  output logic [7:0]                    body_begin_o,  // instructions
  output logic [7:0]                    body_end_o,
  output logic [7:0]                    end_o,
  output logic                          across_o,
  output logic [7:0]                    last_lanes_o,  // of the width's last block
  output logic [2:0]                    stream_count_o,
  output logic [Streams*StreamBits-1:0] streams_o,
  output logic [Loops*32-1:0]           outer_counts_o,
  output logic [Loops*32-1:0]           inner_counts_o,
  output logic [Streams*Loops*32-1:0]   outer_strides_o,
  output logic [Streams*Loops*32-1:0]   inner_strides_o
);

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::vector_word_t command_q;
  isa_pkg::streams_word_t more_q;
  isa_pkg::stream_t stream;
  // verilator lint_on UNUSEDSIGNAL
  logic clk;
  logic [31:0] last_element, blocks, block_stride;

  function automatic logic [31:0] widened(logic [29:0] stride);
    widened = {{2{stride[29]}}, stride};
  endfunction

  clock_gate u_gate (
    .clk_i,
    .enable_i(take_i),
    .clk_o   (clk)
  );

  always_ff @(posedge clk) begin
    if (word_i[7:0] == 8'(isa_pkg::VectorWordTag)) command_q <= word_i;
    if (word_i[7:0] == 8'(isa_pkg::StreamsWordTag)) more_q <= word_i[isa_pkg::StreamsWordBits-1:0];
  end

  assign body_begin_o = command_q.opening;
  assign body_end_o = body_begin_o + command_q.body;
  assign end_o = body_end_o + command_q.closing;
  assign across_o = command_q.across;
  assign stream_count_o = command_q.streams;
  assign streams_o = {more_q.stream_items, command_q.stream_items};

  assign last_element = 32'(command_q.width) - 32'd1;
  assign last_lanes_o = 8'(last_element % Lanes) + 8'd1;
  assign blocks = last_element / Lanes + 32'd1;
  assign outer_counts_o = {
    across_o ? 32'd1 : blocks,
    32'(command_q.outer_2), 32'(command_q.outer_1), 32'(command_q.outer_0)
  };
  assign inner_counts_o = {
    across_o ? blocks : 32'd1,
    32'(command_q.inner_2), 32'(command_q.inner_1), 32'(command_q.inner_0)
  };

  always_comb begin
    for (int s = 0; s < Streams; s++) begin
      stream = streams_o[s*StreamBits+:StreamBits];
      block_stride = stream.broadcast ? '0 : Lanes;
      outer_strides_o[s*Loops*32+:Loops*32] = {
        block_stride, widened(stream.outer_2), widened(stream.outer_1), widened(stream.outer_0)
      };
      inner_strides_o[s*Loops*32+:Loops*32] = {
        block_stride, widened(stream.inner_2), widened(stream.inner_1), widened(stream.inner_0)
      };
    end
  end

endmodule
