// Turns a compute into what each step of one dimension adds for one matrix, and queues that. All
// the multiplications of addressing are here, once for each compute. Offsets count elements.
module walk_plan #(
  parameter  int unsigned Matrix       = core_pkg::Inputs,
  parameter  int unsigned Dimension    = core_pkg::M,
  parameter  int unsigned ElementBytes = 1,
  localparam int unsigned Axes         = core_pkg::Axes,
  localparam int unsigned RestBits     = core_pkg::RestBits
) (
  input  logic                            clk_i,
  input  logic                            rst_ni,
  input  logic                            push_i,
  input  logic                            new_step_i,
  input  logic [isa_pkg::ComputeBits-1:0] compute_i,
  input  logic                            pop_i,

  output logic [Axes*32-1:0]              strides_o,      // of the coordinates
  output logic [core_pkg::Loops*32-1:0]   jumps_o,        // of the offset

  // These are 0 in one of the matrix's two dimensions.
  output logic [Axes*32-1:0]              origins_o,
  output logic [31:0]                     first_offset_o,
  output logic [31:0]                     repeat_jump_o,

  // These are 0 unless the matrix is the inputs.
  output logic [Axes*32-1:0]              pitches_o,
  output logic [Axes*RestBits-1:0]        last_rests_o,   // the divisors, less 1
  output logic [Axes*RestBits-1:0]        rests_o         // of the origins, or of the taps' strides
);

  localparam bit IsInputs = Matrix == core_pkg::Inputs;
  localparam bit IsWeights = Matrix == core_pkg::Weights;
  localparam bit HasOrigins = Dimension == (IsWeights ? core_pkg::K : core_pkg::M);
  localparam int unsigned AxisBits = isa_pkg::AxisBits;
  localparam logic [36:0] Far = 37'd1 << 27;  // past the end of any scratchpad

  // A field that is too large must not wrap round to a good address.
  function automatic logic [31:0] offset_of(logic [36:0] elements);
    offset_of = 32'(elements < Far ? elements : Far);
  endfunction

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::compute_t compute;
  isa_pkg::axis_t axis;
  logic [Axes*32-1:0] origins, pitches;
  logic [Axes*RestBits-1:0] last_rests, rests;
  logic [31:0] first_offset;
  // verilator lint_on UNUSEDSIGNAL
  logic [Axes*AxisBits-1:0] axes;
  logic [Axes*32-1:0] strides, axis_jumps;
  logic [31:0] group_pitch, group_jump, inner_jump, stride, origin, pitch;
  logic [36:0] address;
  logic [17:0] per_tap;

  assign compute = compute_i;
  assign axes = compute.axis_items;
  assign address = IsInputs ? compute.input_address :
                   IsWeights ? compute.weight_address : compute.output_address;
  assign group_pitch = offset_of(IsInputs ? compute.input_group_pitch :
                                 IsWeights ? compute.weight_group_pitch :
                                 compute.output_group_pitch);
  assign group_jump = IsWeights && !HasOrigins ? '0 : group_pitch;
  assign inner_jump = IsWeights && HasOrigins ? offset_of(compute.weight_channel_pitch) : 32'd1;

  always_comb begin
    first_offset = offset_of(address >> $clog2(ElementBytes));
    for (int a = 0; a < Axes; a++) begin
      axis    = axes[a*AxisBits+:AxisBits];
      per_tap = axis.input_per_tap;
      if (IsInputs) begin
        stride = HasOrigins ? 32'(axis.input_per_position) : {{14{per_tap[17]}}, per_tap};
        origin = axis.input_origin;
        pitch  = offset_of(axis.input_pitch);
      end else if (IsWeights) begin
        stride = HasOrigins ? 32'(axis.weight_per_tap) : 32'd1;
        origin = axis.weight_origin;
        pitch  = offset_of(axis.weight_pitch);
      end else begin
        stride = HasOrigins ? 32'(axis.output_per_position) : 32'(axis.output_per_lane);
        origin = axis.output_origin;
        pitch  = offset_of(axis.output_pitch);
      end

      first_offset = first_offset + origin * pitch;
      strides[a*32+:32] = stride;
      axis_jumps[a*32+:32] = stride * pitch;
      origins[a*32+:32] = origin;
      pitches[a*32+:32] = pitch;
      last_rests[a*RestBits+:RestBits] = RestBits'(axis.input_divisor - 1'b1);
      rests[a*RestBits+:RestBits] =
          RestBits'(HasOrigins ? axis.input_origin_rest : axis.input_per_tap_rest);
    end
  end

  compute_queue #(
    .Width((Axes + core_pkg::Loops) * 32)
  ) u_steps (
    .clk_i,
    .rst_ni,
    .push_i,
    .new_step_i,
    .data_i({strides, inner_jump, axis_jumps, group_jump}),
    .pop_i,
    .data_o({strides_o, jumps_o})
  );

  if (HasOrigins) begin : g_origins
    compute_queue #(
      .Width((Axes + 2) * 32)
    ) u_origins (
      .clk_i,
      .rst_ni,
      .push_i,
      .new_step_i,
      .data_i({origins, first_offset, 32'(compute.groups) * group_pitch}),
      .pop_i,
      .data_o({origins_o, first_offset_o, repeat_jump_o})
    );
  end else begin : g_no_origins
    assign {origins_o, first_offset_o, repeat_jump_o} = '0;
  end

  if (IsInputs) begin : g_division
    compute_queue #(
      .Width(Axes * (32 + 2 * RestBits))
    ) u_division (
      .clk_i,
      .rst_ni,
      .push_i,
      .new_step_i,
      .data_i({pitches, last_rests, rests}),
      .pop_i,
      .data_o({pitches_o, last_rests_o, rests_o})
    );
  end else begin : g_no_division
    assign {pitches_o, last_rests_o, rests_o} = '0;
  end

endmodule
