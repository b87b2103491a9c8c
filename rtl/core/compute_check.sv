// Whether a compute's tag or one of its fields is not as docs/isa.md says.
module compute_check #(
  parameter int unsigned OperandBytes = 1
) (
  input  logic [isa_pkg::ComputeBits-1:0] compute_i,
  output logic                            bad_o
);

  localparam int unsigned AxisBits = isa_pkg::AxisBits;

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::compute_t compute;
  isa_pkg::axis_t axis;
  // verilator lint_on UNUSEDSIGNAL
  logic [core_pkg::Axes*AxisBits-1:0] axes;

  assign compute = compute_i;
  assign axes    = compute.axis_items;

  always_comb begin
    bad_o = compute.tag != 8'(isa_pkg::ComputeTag) || compute.repeats == '0 ||
        compute.groups == '0 || compute.channels == '0 || compute.filters == '0 ||
        ((compute.input_address | compute.weight_address) & (37'(OperandBytes) - 1'b1)) != '0 ||
        (compute.output_address & 37'd3) != '0;
    for (int a = 0; a < core_pkg::Axes; a++) begin
      axis = axes[a*AxisBits+:AxisBits];
      bad_o = bad_o || axis.positions == '0 || axis.taps == '0 || axis.lanes == '0 ||
          axis.input_origin_rest >= axis.input_divisor ||
          axis.input_per_tap_rest >= axis.input_divisor ||
          axis.input_divisor > 17'(2 ** core_pkg::RestBits) ||
          (axis.input_divisor != 17'd1 && axis.input_per_position != 17'd1);
    end
  end

endmodule
