// Cuts a step's computes into passes. In a pass's first Rows ticks it walks a block of rows, and a
// block of columns if that is new, while it walks the time at one beat a tick. All other units
// follow these walks, each a fixed number of ticks later.
module pass_scheduler #(
  parameter  int unsigned Rows      = 1,
  parameter  int unsigned Cols      = 1,
  parameter  int unsigned Dataflow  = core_pkg::Ws,
  parameter  bit          Overlap   = 1'b1,
  parameter  int unsigned FillDrain = 1,             // in ticks
  parameter  int unsigned Lag       = 1,             // how many ticks later the work is really done
  localparam int unsigned ColSteps  = (Cols + Rows - 1) / Rows
) (
  input  logic                                     clk_i,
  input  logic                                     rst_ni,
  input  logic                                     tick_i,
  input  logic                                     push_i,
  input  logic [isa_pkg::ComputeBits-1:0]          compute_i,
  input  logic                                     start_i,       // not before the last push
  output logic                                     busy_o,

  output logic [core_pkg::walk_bits(1)-1:0]        rows_walk_o,
  output logic [core_pkg::walk_bits(ColSteps)-1:0] cols_walk_o,
  output logic [core_pkg::walk_bits(1)-1:0]        time_walk_o,
  output logic                                     first_beat_o,
  output logic                                     last_beat_o,
  output logic                                     first_pass_o,  // of a compute
  output logic                                     from_zero_o,   // the pass's sums are added to 0
  output logic [7:0]                               input_zero_o,
  output logic [7:0]                               weight_zero_o,

  output logic                                     beat_o,
  output logic                                     fill_drain_o,
  output logic [63:0]                              macs_o         // of a pass, in one tick
);

  localparam int unsigned StepBits = core_pkg::StepBits;
  localparam int unsigned RowBits = $clog2(Rows + 1);
  localparam int unsigned ColBits = $clog2(Cols + 1);
  localparam int unsigned QueueBits = $clog2(isa_pkg::QueueDepth + 1);
  localparam int unsigned WaitBits = $clog2(FillDrain + Lag);

  typedef enum logic [2:0] {Idle, Fetch, Beats, Drain, Finish} state_e;

  state_e state_d, state_q;
  logic [QueueBits-1:0] pushed, pushed_q, computes_q;
  logic [RowBits-1:0] age_q;  // of the pass, up to Rows
  logic [WaitBits-1:0] waited_q;
  logic [30:0] repeats, repeat_q;
  logic overwrite, new_cols_q, new_repeat_q, first_pass_q;
  logic pop, drained, pass_ends, repeat_ends, compute_ends, step_ends;

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::compute_t compute;
  // verilator lint_on UNUSEDSIGNAL
  assign compute = compute_i;

  compute_queue #(
    .Width(48)
  ) u_queue (
    .clk_i,
    .rst_ni,
    .push_i,
    .new_step_i(start_i),
    .data_i({compute.weight_zero, compute.input_zero, compute.overwrite, compute.repeats}),
    .pop_i (pop),
    .data_o({weight_zero_o, input_zero_o, overwrite, repeats})
  );

  logic walks_rows, walks_cols, row_taken, beat_taken, rows_done, cols_done, time_done;
  logic [ColSteps-1:0] cols_wanted, cols_taken;
  logic [StepBits-1:0] row_step, time_step;
  logic [ColSteps*StepBits-1:0] col_steps;

  assign walks_rows = age_q != RowBits'(Rows);
  assign walks_cols = walks_rows && new_cols_q;
  for (genvar s = 0; s < ColSteps; s++) begin : g_col_step
    assign cols_wanted[s] = walks_cols && 32'(age_q) * ColSteps + s < Cols;
  end

  dimension_counter #(
    .Dimension(core_pkg::rows_dimension(Dataflow))
  ) u_rows (
    .clk_i,
    .rst_ni,
    .tick_i,
    .push_i,
    .new_step_i(start_i),
    .compute_i,
    .pop_i   (pop),
    .start_i (first_beat_o),
    .wanted_i(walks_rows),
    .steps_o (row_step),
    .taken_o (row_taken),
    .done_o  (rows_done)
  );

  dimension_counter #(
    .Dimension(core_pkg::cols_dimension(Dataflow)),
    .Steps    (ColSteps)
  ) u_cols (
    .clk_i,
    .rst_ni,
    .tick_i,
    .push_i,
    .new_step_i(start_i),
    .compute_i,
    .pop_i   (pop),
    .start_i (first_beat_o),
    .wanted_i(cols_wanted),
    .steps_o (col_steps),
    .taken_o (cols_taken),
    .done_o  (cols_done)
  );

  dimension_counter #(
    .Dimension(core_pkg::time_dimension(Dataflow))
  ) u_time (
    .clk_i,
    .rst_ni,
    .tick_i,
    .push_i,
    .new_step_i(start_i),
    .compute_i,
    .pop_i   (pop),
    .start_i (first_beat_o),
    .wanted_i(beat_o),
    .steps_o (time_step),
    .taken_o (beat_taken),
    .done_o  (time_done)
  );

  logic [1:0] news;
  assign news         = first_beat_o ? {first_pass_q, new_repeat_q} : '0;
  assign rows_walk_o  = {news, walks_rows, row_step};
  assign cols_walk_o  = {news, walks_cols, col_steps};
  assign time_walk_o  = {news, beat_taken, time_step};

  assign busy_o       = state_q != Idle;
  assign beat_o       = state_q == Beats;
  assign fill_drain_o = state_q == Drain;
  assign first_beat_o = age_q == '0;
  assign last_beat_o  = beat_o && time_done && (!Overlap || 32'(age_q) + 1 >= Rows);
  assign first_pass_o = first_pass_q;
  assign from_zero_o  = overwrite && (new_cols_q || Dataflow == core_pkg::Os);

  assign drained      = fill_drain_o && waited_q == WaitBits'(FillDrain - 1);
  assign pass_ends    = Overlap ? last_beat_o : drained;
  assign repeat_ends  = pass_ends && rows_done && cols_done;
  assign compute_ends = repeat_ends && repeat_q == repeats;
  assign step_ends    = compute_ends && computes_q == '0;
  assign pop          = tick_i && (state_q == Fetch || (compute_ends && !step_ends));
  assign pushed       = pushed_q + QueueBits'(push_i);

  always_comb begin
    state_d = state_q;
    case (state_q)
      Fetch:   state_d = Beats;
      Beats:   if (Overlap ? step_ends : last_beat_o) state_d = Drain;
      Drain:   if (drained) state_d = Overlap || step_ends ? Finish : Beats;
      Finish:  if (waited_q == WaitBits'(Lag - 1)) state_d = Idle;
      default: state_d = Idle;
    endcase
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q      <= Idle;
      pushed_q     <= '0;
      computes_q   <= '0;
      age_q        <= RowBits'(Rows);
      waited_q     <= '0;
      repeat_q     <= '0;
      new_cols_q   <= 1'b0;
      new_repeat_q <= 1'b0;
      first_pass_q <= 1'b0;
    end else begin
      pushed_q <= start_i ? '0 : pushed;
      if (start_i && pushed != '0) begin
        state_q    <= Fetch;
        computes_q <= pushed;
      end
      if (tick_i) begin
        state_q  <= state_d;
        waited_q <= state_d == state_q && !beat_o ? waited_q + 1'b1 : '0;
        if (walks_rows) age_q <= age_q + 1'b1;
        if (pop || (pass_ends && !step_ends)) begin
          age_q        <= '0;
          new_cols_q   <= rows_done;
          new_repeat_q <= pop || repeat_ends;
          first_pass_q <= pop;
        end
        if (repeat_ends) repeat_q <= repeat_q + 1'b1;
        if (pop) begin
          repeat_q   <= 31'd1;
          computes_q <= computes_q - 1'b1;
        end
      end
    end
  end

  // The size of the pass, which is whole in the tick after its end.
  logic [RowBits-1:0] rows_q;
  logic [ColBits-1:0] cols_q;
  logic [31:0] beats_q;
  logic ended_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      rows_q  <= '0;
      cols_q  <= '0;
      beats_q <= '0;
      ended_q <= 1'b0;
    end else if (tick_i) begin
      rows_q  <= (first_beat_o ? '0 : rows_q) + RowBits'(row_taken);
      cols_q  <= (first_beat_o && new_cols_q ? '0 : cols_q) + ColBits'($countones(cols_taken));
      beats_q <= (first_beat_o ? '0 : beats_q) + 32'(beat_taken);
      ended_q <= pass_ends;
    end
  end

  assign macs_o = ended_q ? 64'(rows_q) * 64'(cols_q) * 64'(beats_q) : '0;

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (push_i) a_computes_fit_the_queue : assert (32'(pushed_q) < isa_pkg::QueueDepth);
    if (start_i) a_steps_do_not_overlap : assert (!busy_o);
  end
`endif

endmodule
