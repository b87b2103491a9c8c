// Walks a move's loops, and cuts each run into pieces at the multiples of a unit in DRAM. It gives
// a piece a cycle, from the cycle after `start_i`. All inputs but the two pulses hold meanwhile.
module move_walker (
  input  logic                         clk_i,
  input  logic                         rst_ni,
  input  logic                         start_i,
  input  logic [isa_pkg::MoveBits-1:0] move_i,
  input  logic [3:0]                   unit_log_i,    // up to 12
  input  logic [1:0]                   growth_log_i,  // bytes of the scratchpad for one of DRAM
  input  logic                         next_i,
  output logic                         valid_o,
  output logic [47:0]                  dram_address_o,
  output logic [37:0]                  address_o,
  output logic [12:0]                  bytes_o,       // in DRAM
  output logic                         ends_run_o,
  output logic                         ends_move_o
);

  localparam int unsigned Loops = 6;

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::move_t move;
  // verilator lint_on UNUSEDSIGNAL
  logic [36:0] left_q;  // of the run
  logic [12:0] room;    // in the unit
  logic [Loops-1:0] at_last_turn;
  logic [Loops*64-1:0] dram_offers, offers;  // of the loop that turns; words simulate faster
  logic [47:0] next_dram_address;
  logic [37:0] next_address;

  assign move = move_i;
  assign room = (13'd1 << unit_log_i) - (dram_address_o[12:0] & ~(13'h1fff << unit_log_i));
  assign ends_run_o = left_q <= 37'(room);
  assign bytes_o = ends_run_o ? left_q[12:0] : room;
  assign ends_move_o = ends_run_o && &at_last_turn;

  for (genvar i = 0; i < Loops; i++) begin : g_loop
    logic [36:0] count, stride;
    logic [43:0] dram_stride;
    logic [36:0] turn_q;  // from 1
    logic [47:0] dram_start_q;
    logic [37:0] start_q;
    logic inner_end, turns;

    move_loop #(
      .Index(i)
    ) u_loop (
      .move_i,
      .count_o      (count),
      .dram_stride_o(dram_stride),
      .stride_o     (stride)
    );

    assign at_last_turn[i] = turn_q == count;
    assign inner_end = ~at_last_turn >> (i + 1) == '0;
    assign turns = inner_end && !at_last_turn[i];
    assign dram_offers[i*64+:64] = turns ? {16'b0, dram_start_q + 48'(dram_stride)} : '0;
    assign offers[i*64+:64] = turns ? {26'b0, start_q + 38'(stride)} : '0;

    always_ff @(posedge clk_i) begin
      if (start_i) begin
        turn_q       <= 37'd1;
        dram_start_q <= move.dram_address;
        start_q      <= 38'(move.address);
      end else if (next_i && ends_run_o && inner_end) begin
        turn_q       <= turns ? turn_q + 37'd1 : 37'd1;
        dram_start_q <= next_dram_address;
        start_q      <= next_address;
      end
    end
  end

  always_comb begin
    next_dram_address = '0;
    next_address = '0;
    for (int i = 0; i < Loops; i++) begin
      next_dram_address |= dram_offers[i*64+:48];
      next_address |= offers[i*64+:38];
    end
  end

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      dram_address_o <= move.dram_address;
      address_o      <= 38'(move.address);
      left_q         <= move.run_bytes;
    end else if (next_i) begin
      dram_address_o <= ends_run_o ? next_dram_address : dram_address_o + 48'(room);
      address_o      <= ends_run_o ? next_address : address_o + (38'(room) << growth_log_i);
      left_q         <= ends_run_o ? move.run_bytes : left_q - 37'(room);
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) valid_o <= 1'b0;
    else if (start_i) valid_o <= 1'b1;
    else if (next_i && ends_move_o) valid_o <= 1'b0;
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (next_i) a_takes_only_a_valid_piece : assert (valid_o);
  end
`endif

endmodule
