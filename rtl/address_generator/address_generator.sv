// Makes the lines of one of the array's ports. One dimension of its matrix lies across the port,
// and a block of it is collected ahead of each pass. Each index along the other gives a line.
module address_generator #(
  parameter  int unsigned Across       = core_pkg::K,
  parameter  int unsigned Along        = core_pkg::M,
  parameter  bit          AlongRows    = 1'b0,  // and then bottom row first; otherwise it is time
  parameter  int unsigned Size         = 1,     // the elements of a line
  parameter  int unsigned Rows         = 1,     // of the array
  parameter  int unsigned BlockDelay   = 0,     // the ticks by which it follows the walks of blocks
  parameter  int unsigned CommitDelay  = 4,     // those from commit_i to the first line
  parameter  int unsigned ElementBytes = 1,
  parameter  int unsigned Lanes        = 3,     // of a bank, in such elements
  parameter  int unsigned Banks        = 1,
  parameter  int unsigned BankRows     = 1,
  parameter  int unsigned TurnBits     = 1,
  parameter  int unsigned MarkBits     = 1,
  localparam int unsigned Steps        = (Size + Rows - 1) / Rows,
  localparam int unsigned LaneBits     = core_pkg::bits_for(Lanes),
  localparam int unsigned RequestBits  = core_pkg::RequestBits
) (
  input  logic                                  clk_i,
  input  logic                                  rst_ni,
  input  logic                                  tick_i,
  input  logic                                  tick_clk_i,
  input  logic                                  push_i,
  input  logic                                  new_step_i,
  input  logic [isa_pkg::ComputeBits-1:0]       compute_i,

  input  logic [core_pkg::walk_bits(Steps)-1:0] across_walk_i,
  input  logic [core_pkg::walk_bits(1)-1:0]     along_walk_i,
  input  logic                                  commit_i,       // once for each pass,
  input  logic                                  first_pass_i,   // with whether it starts a compute
  input  logic [MarkBits-1:0]                   mark_i,         // and bits that its lines carry

  output logic                                  line_o,
  output logic [MarkBits-1:0]                   mark_o,
  output logic [Size-1:0]                       real_o,         // the elements that are no padding
  output logic [Size*LaneBits-1:0]              lanes_o,
  output logic [Size*RequestBits-1:0]           requests_o,
  output logic [Size*TurnBits-1:0]              turns_o,
  output logic [TurnBits-1:0]                   last_turn_o,
  output logic                                  bad_address_o
);

  localparam int unsigned Matrix = 3 - Across - Along;
  localparam int unsigned Axes = core_pkg::Axes;
  localparam int unsigned AxisBits = isa_pkg::AxisBits;
  localparam int unsigned IndexBits = core_pkg::IndexBits;
  localparam int unsigned TagBits = core_pkg::TagBits;
  localparam int unsigned BankBits = core_pkg::bits_for(Banks);
  localparam int unsigned RowBits = core_pkg::bits_for(BankRows);
  localparam int unsigned FarBits = core_pkg::PlaceBits - RowBits - LaneBits;
  localparam int unsigned CommitTicks = CommitDelay - core_pkg::LineTicks;

  logic [core_pkg::walk_bits(Steps)-1:0] across_walk;
  logic [core_pkg::walk_bits(1)-1:0] along_walk;
  logic commit, first_pass;
  logic [MarkBits-1:0] mark, mark_q;

  delay #(
    .Width (core_pkg::walk_bits(Steps)),
    .Cycles(BlockDelay)
  ) u_across_delay (
    .clk_i (tick_clk_i),
    .rst_ni,
    .data_i(across_walk_i),
    .data_o(across_walk)
  );

  delay #(
    .Width (core_pkg::walk_bits(1)),
    .Cycles(AlongRows ? BlockDelay : CommitTicks + 1 - core_pkg::WalkTicks)
  ) u_along_delay (
    .clk_i (tick_clk_i),
    .rst_ni,
    .data_i(along_walk_i),
    .data_o(along_walk)
  );

  delay #(
    .Width (2 + MarkBits),
    .Cycles(CommitTicks)
  ) u_commit_delay (
    .clk_i (tick_clk_i),
    .rst_ni,
    .data_i({commit_i, first_pass_i, mark_i}),
    .data_o({commit, first_pass, mark})
  );

  logic across_active;
  logic [Steps-1:0] across_valid;
  logic [Steps*IndexBits-1:0] across_indices;
  logic [Size-1:0] used;
  logic [Size*IndexBits-1:0] block;
  logic [Size*TurnBits-1:0] turns;
  logic [TurnBits-1:0] last_turn;

  walker #(
    .Matrix      (Matrix),
    .Dimension   (Across),
    .Steps       (Steps),
    .ElementBytes(ElementBytes),
    .Lanes       (Lanes),
    .BankRows    (BankRows)
  ) u_across (
    .clk_i,
    .rst_ni,
    .tick_i,
    .tick_clk_i,
    .push_i,
    .new_step_i,
    .compute_i,
    .walk_i   (across_walk),
    .active_o (across_active),
    .valid_o  (across_valid),
    .indices_o(across_indices)
  );

  index_block #(
    .Size    (Size),
    .Steps   (Steps),
    .Ticks   (Rows),
    .LaneBits(LaneBits),
    .TurnBits(TurnBits)
  ) u_block (
    .clk_i      (tick_clk_i),
    .rst_ni,
    .active_i   (across_active),
    .valid_i    (across_valid),
    .indices_i  (across_indices),
    .commit_i   (commit),
    .used_o     (used),
    .indices_o  (block),
    .turns_o    (turns),
    .last_turn_o(last_turn)
  );

  logic walked_active, walked_valid, along_valid;
  logic [IndexBits-1:0] walked, along;

  walker #(
    .Matrix      (Matrix),
    .Dimension   (Along),
    .ElementBytes(ElementBytes),
    .Lanes       (Lanes),
    .BankRows    (BankRows)
  ) u_along (
    .clk_i,
    .rst_ni,
    .tick_i,
    .tick_clk_i,
    .push_i,
    .new_step_i,
    .compute_i,
    .walk_i   (along_walk),
    .active_o (walked_active),
    .valid_o  (walked_valid),
    .indices_o(walked)
  );

  if (AlongRows) begin : g_rows
    reverser #(
      .Depth(Rows),
      .Width(IndexBits)
    ) u_reverser (
      .clk_i  (tick_clk_i),
      .rst_ni,
      .push_i (walked_active),
      .valid_i(walked_valid),
      .data_i (walked),
      .start_i(commit),
      .valid_o(along_valid),
      .data_o (along)
    );
  end else begin : g_time
    assign along_valid = walked_active && walked_valid;
    assign along       = walked;
  end

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::compute_t compute;
  isa_pkg::axis_t axis;
  // verilator lint_on UNUSEDSIGNAL
  logic [Axes*AxisBits-1:0] axes;
  logic [Axes*32-1:0] pushed_extents, extents;

  assign compute = compute_i;
  assign axes    = compute.axis_items;

  always_comb begin
    for (int a = 0; a < Axes; a++) begin
      axis = axes[a*AxisBits+:AxisBits];
      pushed_extents[a*32+:32] = {1'b0, Matrix == core_pkg::Inputs ? axis.input_extent :
          Matrix == core_pkg::Weights ? axis.weight_extent : axis.output_extent};
    end
  end

  compute_queue #(
    .Width(Axes * 32)
  ) u_extents (
    .clk_i,
    .rst_ni,
    .push_i,
    .new_step_i,
    .data_i(pushed_extents),
    .pop_i (tick_i && commit && first_pass),
    .data_o(extents)
  );

  logic [Size-1:0] real_d;
  logic [Size*LaneBits-1:0] lanes_d;
  logic [Size*RequestBits-1:0] requests_d;
  logic bad_address_d;

  logic inside_tile, next_row, next_bank;
  logic [LaneBits:0] lane;
  logic [RowBits:0] row;
  logic [FarBits-1:0] bank;

  always_comb begin
    real_d        = '0;
    lanes_d       = '0;
    requests_d    = '0;
    bad_address_d = 1'b0;
    {inside_tile, next_row, next_bank, lane, row, bank} = '0;
    if (along_valid) begin
      for (int i = 0; i < Size; i++) begin
        inside_tile = used[i] &&
            block[(i+1)*IndexBits-TagBits+:TagBits] == along[IndexBits-TagBits+:TagBits];
        for (int a = 0; a < Axes; a++) begin  // a negative sum is a large one
          inside_tile = inside_tile &&
              block[i*IndexBits+(a+1)*32+:32] + along[(a+1)*32+:32] < extents[a*32+:32];
        end

        lane = {1'b0, block[i*IndexBits+:LaneBits]} + {1'b0, along[0+:LaneBits]};
        next_row = 32'(lane) >= Lanes;
        row = {1'b0, block[i*IndexBits+LaneBits+:RowBits]} + {1'b0, along[LaneBits+:RowBits]} +
            (RowBits + 1)'(next_row);
        next_bank = 32'(row) >= BankRows;
        bank = block[i*IndexBits+LaneBits+RowBits+:FarBits] + along[LaneBits+RowBits+:FarBits] +
            FarBits'(next_bank);

        real_d[i] = inside_tile;
        lanes_d[i*LaneBits+:LaneBits] = LaneBits'(32'(lane) - (next_row ? Lanes : 0));
        requests_d[i*RequestBits+:RequestBits] = RequestBits'(
            {1'b1, BankBits'(bank), RowBits'(32'(row) - (next_bank ? BankRows : 0))});
        bad_address_d = bad_address_d || (inside_tile && 32'(bank) >= Banks);
      end
    end
  end

  always_ff @(posedge tick_clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      line_o        <= 1'b0;
      real_o        <= '0;
      bad_address_o <= 1'b0;
    end else begin
      line_o        <= along_valid;
      real_o        <= real_d;
      bad_address_o <= bad_address_d;
    end
  end

  always_ff @(posedge tick_clk_i) begin
    if (commit) mark_q <= mark;
    if (along_valid) begin
      mark_o      <= mark_q;
      lanes_o     <= lanes_d;
      requests_o  <= requests_d;
      turns_o     <= turns;
      last_turn_o <= last_turn;
    end
  end

endmodule
