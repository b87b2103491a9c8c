// Counts through the loops of one dimension, and names the step to each index. After the last index
// it waits for a start; before that, a start is not needed.
module dimension_counter #(
  parameter  int unsigned Dimension = core_pkg::M,
  parameter  int unsigned Steps     = 1,            // in a tick
  localparam int unsigned StepBits  = core_pkg::StepBits
) (
  input  logic                            clk_i,
  input  logic                            rst_ni,
  input  logic                            tick_i,
  input  logic                            push_i,
  input  logic                            new_step_i,
  input  logic [isa_pkg::ComputeBits-1:0] compute_i,
  input  logic                            pop_i,

  input  logic                            start_i,
  input  logic [Steps-1:0]                wanted_i,
  output logic [Steps*StepBits-1:0]       steps_o,
  output logic [Steps-1:0]                taken_o,
  output logic                            done_o    // no index is left after this tick
);

  localparam int unsigned Loops = core_pkg::Loops;
  localparam int unsigned AxisBits = isa_pkg::AxisBits;
  localparam int unsigned CountBits = 32;

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::compute_t compute;
  isa_pkg::axis_t axis;
  // verilator lint_on UNUSEDSIGNAL
  logic [core_pkg::Axes*AxisBits-1:0] axes;
  logic [Loops*CountBits-1:0] pushed_lasts, lasts, turns_d, turns_q;
  logic [StepBits-1:0] next_d, next_q;

  function automatic logic [CountBits-1:0] last_of(logic [30:0] m, logic [30:0] k, logic [30:0] n);
    last_of = {1'b0, (Dimension == core_pkg::M ? m : Dimension == core_pkg::K ? k : n) - 1'b1};
  endfunction

  assign compute = compute_i;
  assign axes    = compute.axis_items;

  always_comb begin
    pushed_lasts[0+:CountBits] = last_of(31'd1, compute.groups, compute.groups);
    for (int a = 0; a < core_pkg::Axes; a++) begin
      axis = axes[a*AxisBits+:AxisBits];
      pushed_lasts[(a+1)*CountBits+:CountBits] =
          last_of(axis.positions, 31'(axis.taps), axis.lanes);
    end
    pushed_lasts[(Loops-1)*CountBits+:CountBits] =
        last_of(31'd1, compute.channels, compute.filters);
  end

  compute_queue #(
    .Width(Loops * CountBits)
  ) u_lasts (
    .clk_i,
    .rst_ni,
    .push_i,
    .new_step_i,
    .data_i(pushed_lasts),
    .pop_i,
    .data_o(lasts)
  );

  always_comb begin
    turns_d = turns_q;
    next_d  = next_q;
    for (int s = 0; s < Steps; s++) begin
      taken_o[s] = wanted_i[s] && (next_d != core_pkg::StepRestart || (start_i && s == 0));
      steps_o[s*StepBits+:StepBits] = taken_o[s] ? next_d : core_pkg::StepNone;
      if (taken_o[s]) begin
        next_d = core_pkg::StepRestart;
        for (int l = Loops - 1; l >= 0; l--) begin
          if (next_d == core_pkg::StepRestart) begin  // each loop inside this one has ended
            if (turns_d[l*CountBits+:CountBits] == lasts[l*CountBits+:CountBits]) begin
              turns_d[l*CountBits+:CountBits] = '0;
            end else begin
              turns_d[l*CountBits+:CountBits] = turns_d[l*CountBits+:CountBits] + 1'b1;
              next_d = core_pkg::StepGroup + StepBits'(l);
            end
          end
        end
      end
    end
  end

  assign done_o = next_d == core_pkg::StepRestart;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      turns_q <= '0;
      next_q  <= core_pkg::StepRestart;
    end else if (tick_i) begin
      turns_q <= turns_d;
      next_q  <= next_d;
    end
  end

endmodule
