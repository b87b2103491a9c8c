// Collects the indices that lie across a port, Steps in each of Ticks ticks, while the pass before
// uses its own. Each gets a turn: that of an earlier index with the same place, or else the first
// that is free in its lane. Adding one offset to all changes neither, so the turns last for a pass.
module index_block #(
  parameter  int unsigned Size      = 1,
  parameter  int unsigned Steps     = 1,
  parameter  int unsigned Ticks     = 1,
  parameter  int unsigned LaneBits  = 1,
  parameter  int unsigned TurnBits  = 1,
  localparam int unsigned IndexBits = core_pkg::IndexBits
) (
  input  logic                       clk_i,
  input  logic                       rst_ni,
  input  logic                       active_i,
  input  logic [Steps-1:0]           valid_i,
  input  logic [Steps*IndexBits-1:0] indices_i,

  input  logic                       commit_i,  // the outputs take what was collected before
  output logic [Size-1:0]            used_o,
  output logic [Size*IndexBits-1:0]  indices_o,
  output logic [Size*TurnBits-1:0]   turns_o,
  output logic [TurnBits-1:0]        last_turn_o
);

  localparam int unsigned PlaceBits = core_pkg::PlaceBits;
  localparam int unsigned TickBits = core_pkg::bits_for(Ticks);

  logic [TickBits-1:0] tick_q;
  logic [Size-1:0] used_q;
  logic [Size*IndexBits-1:0] indices_q;
  logic [Size*TurnBits-1:0] turns_q;
  logic [TurnBits-1:0] last_turn_d, last_turn_q;
  logic [Steps*TurnBits-1:0] new_turns;

  // {found, turn} of a place, once it has met an earlier one. In a lane, new turns rise.
  function automatic logic [TurnBits:0] met(logic [TurnBits:0] state, logic [PlaceBits-1:0] place,
                                            logic [PlaceBits-1:0] other,
                                            logic [TurnBits-1:0] other_turn);
    met = state;
    if (place[LaneBits-1:0] == other[LaneBits-1:0]) begin
      if (place == other) met = {1'b1, other_turn};
      else if (state == {1'b0, other_turn}) met = {1'b0, other_turn + 1'b1};
    end
  endfunction

  logic [TurnBits:0] search;

  always_comb begin
    last_turn_d = tick_q == '0 ? '0 : last_turn_q;
    new_turns   = '0;
    for (int s = 0; s < Steps; s++) begin
      search = '0;
      if (valid_i[s]) begin
        for (int i = 0; i < Size; i++) begin
          if (i / Steps < 32'(tick_q)) begin
            search = met(search, indices_i[s*IndexBits+:PlaceBits],
                         indices_q[i*IndexBits+:PlaceBits], turns_q[i*TurnBits+:TurnBits]);
          end
        end
        for (int i = 0; i < Steps; i++) begin
          if (i < s) begin
            search = met(search, indices_i[s*IndexBits+:PlaceBits],
                         indices_i[i*IndexBits+:PlaceBits], new_turns[i*TurnBits+:TurnBits]);
          end
        end
      end
      new_turns[s*TurnBits+:TurnBits] = search[TurnBits-1:0];
      if (search[TurnBits-1:0] > last_turn_d) last_turn_d = search[TurnBits-1:0];
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) tick_q <= '0;
    else if (active_i) tick_q <= tick_q == TickBits'(Ticks - 1) ? '0 : tick_q + 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (commit_i) begin
      used_o      <= used_q;
      indices_o   <= indices_q;
      turns_o     <= turns_q;
      last_turn_o <= last_turn_q;
    end
    if (active_i) begin
      last_turn_q <= last_turn_d;
      for (int i = 0; i < Size; i++) begin
        if (i / Steps == 32'(tick_q)) begin
          used_q[i]                         <= valid_i[i%Steps];
          indices_q[i*IndexBits+:IndexBits] <= indices_i[i%Steps*IndexBits+:IndexBits];
          turns_q[i*TurnBits+:TurnBits]     <= new_turns[i%Steps*TurnBits+:TurnBits];
        end
      end
    end
  end

endmodule
