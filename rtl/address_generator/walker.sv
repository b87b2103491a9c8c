// Follows a walk through one dimension of one matrix, by additions alone. Each step gives an index,
// core_pkg::WalkTicks later.
//
// An input exists where the divisor divides the sum of a position's value and a tap's. So positions
// round down and taps round up, and the tag holds what they rounded off. A weight's tag is its
// group.
module walker #(
  parameter  int unsigned Matrix       = core_pkg::Inputs,
  parameter  int unsigned Dimension    = core_pkg::M,
  parameter  int unsigned Steps        = 1,
  parameter  int unsigned ElementBytes = 1,
  parameter  int unsigned Lanes        = 3,  // of a bank, in such elements
  parameter  int unsigned BankRows     = 1,
  localparam int unsigned IndexBits    = core_pkg::IndexBits
) (
  input  logic                                  clk_i,
  input  logic                                  rst_ni,
  input  logic                                  tick_i,
  input  logic                                  tick_clk_i,
  input  logic                                  push_i,
  input  logic                                  new_step_i,
  input  logic [isa_pkg::ComputeBits-1:0]       compute_i,

  input  logic [core_pkg::walk_bits(Steps)-1:0] walk_i,
  output logic                                  active_o,
  output logic [Steps-1:0]                      valid_o,
  output logic [Steps*IndexBits-1:0]            indices_o
);

  localparam int unsigned Axes = core_pkg::Axes;
  localparam int unsigned Loops = core_pkg::Loops;
  localparam int unsigned StepBits = core_pkg::StepBits;
  localparam int unsigned RestBits = core_pkg::RestBits;
  localparam int unsigned TagBits = core_pkg::TagBits;
  localparam bit Divides = Matrix == core_pkg::Inputs;
  localparam bit RoundsDown = Dimension == core_pkg::M;

  logic new_compute, new_repeat, active, active_q;
  logic [Steps*StepBits-1:0] steps, steps_q;
  assign {new_compute, new_repeat, active, steps} = walk_i;

  logic [Axes*32-1:0] strides, origins, pitches;
  logic [Loops*32-1:0] jumps;
  logic [31:0] first_offset, repeat_jump, repeat_offset_q;
  logic [TagBits-1:0] last_rests, rests;

  walk_plan #(
    .Matrix      (Matrix),
    .Dimension   (Dimension),
    .ElementBytes(ElementBytes)
  ) u_plan (
    .clk_i,
    .rst_ni,
    .push_i,
    .new_step_i,
    .compute_i,
    .pop_i         (tick_i && new_compute),
    .strides_o     (strides),
    .jumps_o       (jumps),
    .origins_o     (origins),
    .first_offset_o(first_offset),
    .repeat_jump_o (repeat_jump),
    .pitches_o     (pitches),
    .last_rests_o  (last_rests),
    .rests_o       (rests)
  );

  logic [Loops*32-1:0] offsets_d, offsets_q;  // at the start of each loop's present turn
  logic [Axes*32-1:0] coordinates_d, coordinates_q;
  logic [TagBits-1:0] tag_d, tag_q;
  logic [Steps*IndexBits-1:0] walked_d, walked_q, located;  // the first two with offsets for places
  logic [Steps-1:0] valid_d, valid_q;
  logic walked_any_q;

  logic [StepBits-1:0] step;
  logic [31:0] offset;
  logic [RestBits-1:0] rest, last_rest, given_rest;
  logic slips;  // the quotient moves by one less, or for a tap by one more, than the stride

  always_comb begin
    offsets_d     = offsets_q;
    coordinates_d = coordinates_q;
    tag_d         = tag_q;
    for (int s = 0; s < Steps; s++) begin
      step       = active_q ? steps_q[s*StepBits+:StepBits] : core_pkg::StepNone;
      valid_d[s] = step != core_pkg::StepNone;
      offset     = first_offset + repeat_offset_q;
      {rest, last_rest, given_rest, slips} = '0;
      if (valid_d[s]) begin
        for (int l = 0; l < Loops; l++) begin
          if (step == core_pkg::StepGroup + StepBits'(l)) begin
            offset = offsets_d[l*32+:32] + jumps[l*32+:32];
          end
        end

        for (int a = 0; a < Axes; a++) begin
          rest       = tag_d[a*RestBits+:RestBits];
          last_rest  = last_rests[a*RestBits+:RestBits];
          given_rest = rests[a*RestBits+:RestBits];
          if (step < core_pkg::StepAxis + StepBits'(a)) begin
            coordinates_d[a*32+:32] = origins[a*32+:32];
            rest = RoundsDown ? given_rest : '0;
          end else if (step == core_pkg::StepAxis + StepBits'(a)) begin
            slips = Divides && (RoundsDown ? rest != last_rest : rest < given_rest);
            coordinates_d[a*32+:32] = coordinates_d[a*32+:32] + strides[a*32+:32] +
                (RoundsDown ? {32{slips}} : 32'(slips));
            if (slips) offset = offset + (RoundsDown ? -pitches[a*32+:32] : pitches[a*32+:32]);
            if (RoundsDown) rest = slips ? rest + 1'b1 : '0;
            else rest = rest - given_rest + (slips ? last_rest + 1'b1 : '0);
          end
          if (Divides) tag_d[a*RestBits+:RestBits] = rest;
        end

        for (int l = 0; l < Loops; l++) begin
          if (step <= core_pkg::StepGroup + StepBits'(l)) offsets_d[l*32+:32] = offset;
        end
        if (Matrix == core_pkg::Weights && step <= core_pkg::StepGroup) begin
          tag_d[31:0] = step == core_pkg::StepGroup ? tag_d[31:0] + 1'b1 : '0;
        end
      end
      if (Matrix == core_pkg::Weights) tag_d[TagBits-1:32] = '0;
      if (Matrix == core_pkg::Outputs) tag_d = '0;
      walked_d[s*IndexBits+:IndexBits] = {tag_d, coordinates_d, offset};
    end
  end

  for (genvar s = 0; s < Steps; s++) begin : g_step
    locate #(
      .Lanes   (Lanes),
      .BankRows(BankRows)
    ) u_locate (
      .offset_i(walked_q[s*IndexBits+:32]),
      .place_o (located[s*IndexBits+:32])
    );

    assign located[s*IndexBits+32+:IndexBits-32] = walked_q[s*IndexBits+32+:IndexBits-32];
  end

  always_ff @(posedge tick_clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {active_o, walked_any_q, active_q} <= '0;
      {valid_o, valid_q}                 <= '0;
    end else begin
      {active_o, walked_any_q, active_q} <= {walked_any_q, active_q, active};
      {valid_o, valid_q}                 <= {valid_q, valid_d};
    end
  end

  always_ff @(posedge tick_clk_i) begin
    steps_q <= steps;
    if (new_repeat) repeat_offset_q <= new_compute ? '0 : repeat_offset_q + repeat_jump;
    if (active_q) begin
      offsets_q     <= offsets_d;
      coordinates_q <= coordinates_d;
      tag_q         <= tag_d;
      walked_q      <= walked_d;
    end
    if (walked_any_q) indices_o <= located;
  end

endmodule
