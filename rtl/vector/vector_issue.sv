// Gives each instruction to four pieces in turn, one a cycle. It fetches in one cycle and finds the
// stream's offset in the next. Where the pieces have run out, no lane works.
module vector_issue #(
  parameter  int unsigned Lanes           = 1,
  localparam int unsigned Loops           = vector_pkg::Loops,
  localparam int unsigned Streams         = isa_pkg::Streams,
  localparam int unsigned InstructionBits = isa_pkg::InstructionBits
) (
  input  logic                         clk_i,
  input  logic                         rst_ni,
  input  logic                         take_i,
  // verilator lint_off UNUSEDSIGNAL
  input  logic [isa_pkg::MoveBits-1:0] word_i,  // a kernel word is shorter
  // verilator lint_on UNUSEDSIGNAL
  input  logic                         stop_i,
  output logic                         fetching_o,

  // From `vector_command`.
  input  logic [7:0]                   body_begin_i,
  input  logic [7:0]                   body_end_i,
  input  logic [7:0]                   end_i,
  input  logic                         across_i,
  input  logic [7:0]                   last_lanes_i,
  input  logic [Loops*32-1:0]          outer_counts_i,
  input  logic [Loops*32-1:0]          inner_counts_i,
  input  logic [Streams*Loops*32-1:0]  outer_strides_i,
  input  logic [Streams*Loops*32-1:0]  inner_strides_i,

  // Stage 0 of the lanes.
  output logic [7:0]                   lanes_o,  // the first so many work
  output logic [1:0]                   piece_o,
  output logic [InstructionBits-1:0]   instruction_o,
  output logic                         in_body_o,
  output logic [31:0]                  offset_o  // in the instruction's stream
);

  localparam int unsigned Pieces = isa_pkg::PiecesInFlight;
  localparam int unsigned WordBits = isa_pkg::WordInstructions * InstructionBits;

  // Fetch

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::kernel_word_t kernel_word;
  // verilator lint_on UNUSEDSIGNAL
  logic [WordBits-1:0] fetched;
  logic [7:0] counter_q, next_counter;
  logic [1:0] piece_q;
  logic starts, in_body, ends_round, ends_body, repeats, ends_pieces;
  logic fresh_q, used_up_q, takes_piece;  // the round starts new pieces; there are no more
  logic outer_last_block, outer_last, inner_last_block, inner_last;
  logic [Streams*32-1:0] outer_offsets, inner_offsets;
  (* mem2reg *) logic [Streams*32-1:0] piece_offsets_q[Pieces];
  (* mem2reg *) logic [7:0] piece_lanes_q[Pieces];

  assign kernel_word = word_i[isa_pkg::KernelWordBits-1:0];
  assign starts = take_i && kernel_word.tag == 8'(isa_pkg::VectorWordTag);

  sram #(
    .Width(WordBits),
    .Depth(isa_pkg::MaxInstructions / isa_pkg::WordInstructions)
  ) u_kernel (
    .clk_i,
    .read_i         (fetching_o && piece_q == '0),
    .read_address_i (counter_q[6:3]),
    .read_data_o    (fetched),
    .write_i        (take_i && kernel_word.tag == 8'(isa_pkg::KernelWordTag)),
    .write_address_i(kernel_word.index),
    .write_data_i   (kernel_word.instruction_items)
  );

  assign next_counter = counter_q + 8'd1;
  assign in_body = counter_q >= body_begin_i && counter_q < body_end_i;
  assign ends_round = fetching_o && piece_q == 2'(Pieces - 1);
  assign ends_body = ends_round && in_body && next_counter == body_end_i;
  assign repeats = ends_body && !inner_last;
  assign ends_pieces = ends_round && !repeats && next_counter == end_i;
  assign takes_piece = fetching_o && fresh_q && !used_up_q;

  stream_walker u_outer (
    .clk_i,
    .start_i     (take_i),
    .next_i      (takes_piece),
    .counts_i    (outer_counts_i),
    .strides_i   (outer_strides_i),
    .offsets_o   (outer_offsets),
    .last_block_o(outer_last_block),
    .last_o      (outer_last)
  );

  always_ff @(posedge clk_i) begin
    piece_q <= take_i ? '0 : piece_q + 2'd1;
    if (take_i || ends_pieces) {counter_q, fresh_q} <= {8'd0, 1'b1};
    else if (ends_round) {counter_q, fresh_q} <= {repeats ? body_begin_i : next_counter, 1'b0};
    used_up_q <= !take_i && (used_up_q || (takes_piece && outer_last));
    if (fresh_q) begin
      piece_offsets_q[piece_q] <= outer_offsets;
      piece_lanes_q[piece_q] <=
          !takes_piece ? '0 : !across_i && outer_last_block ? last_lanes_i : 8'(Lanes);
    end
  end

  // Decode

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::instruction_t instruction;
  // verilator lint_on UNUSEDSIGNAL
  logic [2:0] place_q;  // of the instruction in its word
  logic [1:0] piece;
  logic [7:0] lanes;
  logic [Streams*32-1:0] piece_offsets;
  logic decoding_q, in_body_q, ends_body_q;

  assign instruction = fetched[32'(place_q)*InstructionBits+:InstructionBits];
  assign piece = piece_q - 2'd1;
  assign piece_o = piece_q - 2'd2;
  assign piece_offsets = piece_offsets_q[piece];
  assign lanes = !decoding_q || piece_lanes_q[piece] == '0 ? '0 :
      across_i && in_body_q && inner_last_block ? last_lanes_i : piece_lanes_q[piece];

  stream_walker u_inner (
    .clk_i,
    .start_i     (take_i),
    .next_i      (ends_body_q),
    .counts_i    (inner_counts_i),
    .strides_i   (inner_strides_i),
    .offsets_o   (inner_offsets),
    .last_block_o(inner_last_block),
    .last_o      (inner_last)
  );

  always_ff @(posedge clk_i) begin
    {place_q, in_body_q, ends_body_q} <= {counter_q[2:0], in_body, ends_body};
    instruction_o <= instruction;
    in_body_o     <= in_body_q;
    offset_o <= piece_offsets[32*instruction.stream+:32] + inner_offsets[32*instruction.stream+:32];
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {fetching_o, decoding_q, lanes_o} <= '0;
    end else if (stop_i) begin
      {fetching_o, decoding_q, lanes_o} <= '0;
    end else begin
      if (starts) fetching_o <= 1'b1;
      else if (ends_pieces && (used_up_q || (takes_piece && outer_last))) fetching_o <= 1'b0;
      decoding_q <= fetching_o;
      lanes_o    <= lanes;
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (fetching_o) a_fetches_within_the_command : assert (counter_q < end_i);
  end
`endif

endmodule
