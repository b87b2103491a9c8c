// The array side of the chip, and the scratchpad. docs/rtl.md describes how its units keep time.
module core #(
  parameter  int unsigned Rows         = 4,
  parameter  int unsigned Cols         = 4,
  parameter  int unsigned Dataflow     = core_pkg::Ws,
  parameter  int unsigned Format       = array_pkg::Int16,
  parameter  int unsigned MacLatency   = 1,
  parameter  bit          Overlap      = 1'b1,
  parameter  int unsigned RowWords     = 5,
  parameter  int unsigned Banks        = 4,
  parameter  int unsigned TwoPortBanks = 2,
  parameter  int unsigned BankRows     = 16,
  parameter  int unsigned PortBytes    = 16,  // that the DMA's port writes at once
  parameter  int unsigned OutputLanes  = 4,
  localparam int unsigned BytesBits    = OutputLanes < 64 ? 8 : $clog2(4 * OutputLanes + 1)
) (
  input  logic                            clk_i,
  input  logic                            rst_ni,
  input  logic                            clear_i,  // forgets all but the scratchpad's contents

  input  logic                            push_i,   // a compute for the next step
  input  logic [isa_pkg::ComputeBits-1:0] compute_i,
  output logic                            compute_bad_o,
  input  logic                            start_i,
  input  logic [3:0]                      sharing_i,  // {one_port, dma, sums, operands}
  output logic                            busy_o,
  output logic [3:0]                      fault_o,

  // Always granted. A read starts at a whole word, and its data come in the next cycle.
  input  logic                            dma_req_i,
  input  logic                            dma_write_i,
  input  logic [31:0]                     dma_address_i,
  input  logic [BytesBits-1:0]            dma_bytes_i,
  input  logic [8*PortBytes-1:0]          dma_wdata_i,
  output logic [32*OutputLanes-1:0]       dma_rdata_o,

  output logic [63:0]                     compute_cycles_o,
  output logic [63:0]                     fill_drain_cycles_o,
  output logic [63:0]                     conflict_cycles_o,
  output logic [63:0]                     passes_o,
  output logic [63:0]                     issued_macs_o,
  output logic [63:0]                     input_reads_o,
  output logic [63:0]                     weight_reads_o,
  output logic [63:0]                     sums_retired_o,

  // For observers: the sums that are written in this cycle.
  output logic [Cols-1:0]                 sum_written_o,
  output logic [Cols*32-1:0]              sum_address_o,
  output logic [Cols*32-1:0]              sum_data_o
);

  localparam bit SumsStay = Dataflow == core_pkg::Os;
  localparam int unsigned OnRows = core_pkg::rows_dimension(Dataflow);
  localparam int unsigned OnCols = core_pkg::cols_dimension(Dataflow);
  localparam int unsigned InTime = core_pkg::time_dimension(Dataflow);

  localparam int unsigned Width = array_pkg::operand_width(Format);
  localparam int unsigned RowWidth = 32 * RowWords;
  localparam int unsigned Lanes = RowWidth / Width;
  localparam int unsigned LaneBits = core_pkg::bits_for(Lanes);
  localparam int unsigned WordBits = core_pkg::bits_for(RowWords);
  localparam int unsigned TurnBits = core_pkg::bits_for(Rows > Cols ? Rows : Cols);
  localparam int unsigned RequestBits = core_pkg::RequestBits;

  // The ticks from the scheduler's first beat of a pass to each port's first line. Sums that stay
  // count from its last beat. Operands reach the array a tick after their line.
  localparam int unsigned Lead = Rows + core_pkg::WalkTicks + core_pkg::LineTicks;
  localparam int unsigned Crossing = Rows + Cols + MacLatency - 1;
  localparam int unsigned ColDelay = Lead;
  localparam int unsigned RowDelay = SumsStay ? Lead : Lead + Rows;
  localparam int unsigned SumDelay = RowDelay + 1 + Crossing;
  localparam int unsigned SwapDelay = SumsStay ? RowDelay + 1 : RowDelay;
  localparam int unsigned FillDrain = Crossing + (SumsStay ? Rows - 1 : Rows);
  // With overlap, a pass's last beat comes at least this long after its first.
  localparam int unsigned SumSlack = SumsStay && Overlap ? Rows - 1 : 0;

  // Control

  logic clear_q, rst_n, push_clk, push_q, tick, tick_clk, scheduled, running, clash, bad_move;
  logic [isa_pkg::ComputeBits-1:0] compute_q;
  logic share_operands_q, share_sums_q, share_dma_q, one_port_q, write_sums;
  logic [2:0] lines, bad_lines, grants;
  logic [3*TurnBits-1:0] last_turns, turns;

  // The array has no way to empty but its reset.
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) clear_q <= 1'b0;
    else clear_q <= clear_i;
  end

  assign rst_n = rst_ni && !clear_q;

  always_ff @(posedge clk_i or negedge rst_n) begin
    if (!rst_n) begin
      push_q  <= 1'b0;
      fault_o <= 4'(isa_pkg::FaultNone);
      {one_port_q, share_dma_q, share_sums_q, share_operands_q} <= '0;
    end else begin
      push_q <= push_i;
      if (start_i) {one_port_q, share_dma_q, share_sums_q, share_operands_q} <= sharing_i;
      if (fault_o == 4'(isa_pkg::FaultNone)) begin
        if (bad_lines != '0 || bad_move) fault_o <= 4'(isa_pkg::FaultBadAddress);
        else if (clash) fault_o <= 4'(isa_pkg::FaultBankClash);
      end
    end
  end

  assign busy_o  = scheduled && fault_o == 4'(isa_pkg::FaultNone);
  assign running = busy_o && bad_lines == '0 && !(share_dma_q && dma_req_i);

  compute_check #(
    .OperandBytes(Width / 8)
  ) u_check (
    .compute_i,
    .bad_o(compute_bad_o)
  );

  clock_gate u_push_gate (
    .clk_i,
    .enable_i(push_i),
    .clk_o   (push_clk)
  );

  always_ff @(posedge push_clk) compute_q <= compute_i;

  clock_gate u_tick_gate (
    .clk_i,
    .enable_i(tick || !rst_n),
    .clk_o   (tick_clk)
  );

  turn_control #(
    .TurnBits(TurnBits)
  ) u_turns (
    .clk_i,
    .rst_ni          (rst_n),
    .enable_i        (running),
    .share_operands_i(share_operands_q),
    .share_sums_i    (share_sums_q),
    .one_port_i      (one_port_q),
    .lines_i         (lines),
    .last_turns_i    (last_turns),
    .grants_o        (grants),
    .turns_o         (turns),
    .write_o         (write_sums),
    .tick_o          (tick)
  );

  logic [core_pkg::walk_bits(1)-1:0] rows_walk, time_walk;
  logic [core_pkg::walk_bits((Cols+Rows-1)/Rows)-1:0] cols_walk;
  logic first_beat, last_beat, first_pass, from_zero, beat, fill_drain;
  logic [7:0] input_zero, weight_zero;
  logic [63:0] macs;

  pass_scheduler #(
    .Rows     (Rows),
    .Cols     (Cols),
    .Dataflow (Dataflow),
    .Overlap  (Overlap),
    .FillDrain(FillDrain),
    .Lag      (Lead + 2)    // with the ticks of the first operands' read and the last sums' write
  ) u_scheduler (
    .clk_i,
    .rst_ni       (rst_n),
    .tick_i       (tick),
    .push_i       (push_q),
    .compute_i    (compute_q),
    .start_i,
    .busy_o       (scheduled),
    .rows_walk_o  (rows_walk),
    .cols_walk_o  (cols_walk),
    .time_walk_o  (time_walk),
    .first_beat_o (first_beat),
    .last_beat_o  (last_beat),
    .first_pass_o (first_pass),
    .from_zero_o  (from_zero),
    .input_zero_o (input_zero),
    .weight_zero_o(weight_zero),
    .beat_o       (beat),
    .fill_drain_o (fill_drain),
    .macs_o       (macs)
  );

  // Addresses

  logic [Rows-1:0] row_real;
  logic [Rows*LaneBits-1:0] row_lanes;
  logic [Rows*RequestBits-1:0] row_requests;
  logic [Rows*TurnBits-1:0] row_turns;
  logic [Cols-1:0] col_real;
  logic [Cols*LaneBits-1:0] col_lanes;
  logic [Cols*RequestBits-1:0] col_requests;
  logic [Cols*TurnBits-1:0] col_turns;
  logic [Cols-1:0] sum_real;
  logic [Cols*WordBits-1:0] sum_lanes;
  logic [Cols*RequestBits-1:0] sum_requests;
  logic [Cols*TurnBits-1:0] sum_turns;
  logic [7:0] row_line_zero, col_line_zero;
  logic sums_from_zero;

  address_generator #(
    .Across      (OnRows),
    .Along       (InTime),
    .AlongRows   (1'b0),
    .Size        (Rows),
    .Rows        (Rows),
    .BlockDelay  (RowDelay - Lead),
    .CommitDelay (RowDelay),
    .ElementBytes(Width / 8),
    .Lanes       (Lanes),
    .Banks       (Banks),
    .BankRows    (BankRows),
    .TurnBits    (TurnBits),
    .MarkBits    (8)
  ) u_row_addresses (
    .clk_i,
    .rst_ni       (rst_n),
    .tick_i       (tick),
    .tick_clk_i   (tick_clk),
    .push_i       (push_q),
    .new_step_i   (start_i),
    .compute_i    (compute_q),
    .across_walk_i(rows_walk),
    .along_walk_i (time_walk),
    .commit_i     (first_beat),
    .first_pass_i (first_pass),
    .mark_i       (Dataflow == core_pkg::Is ? weight_zero : input_zero),
    .line_o       (lines[0]),
    .mark_o       (row_line_zero),
    .real_o       (row_real),
    .lanes_o      (row_lanes),
    .requests_o   (row_requests),
    .turns_o      (row_turns),
    .last_turn_o  (last_turns[0*TurnBits+:TurnBits]),
    .bad_address_o(bad_lines[0])
  );

  address_generator #(
    .Across      (OnCols),
    .Along       (core_pkg::K),
    .AlongRows   (!SumsStay),
    .Size        (Cols),
    .Rows        (Rows),
    .BlockDelay  (ColDelay - Lead),
    .CommitDelay (ColDelay),
    .ElementBytes(Width / 8),
    .Lanes       (Lanes),
    .Banks       (Banks),
    .BankRows    (BankRows),
    .TurnBits    (TurnBits),
    .MarkBits    (8)
  ) u_col_addresses (
    .clk_i,
    .rst_ni       (rst_n),
    .tick_i       (tick),
    .tick_clk_i   (tick_clk),
    .push_i       (push_q),
    .new_step_i   (start_i),
    .compute_i    (compute_q),
    .across_walk_i(cols_walk),
    .along_walk_i (SumsStay ? time_walk : rows_walk),
    .commit_i     (first_beat),
    .first_pass_i (first_pass),
    .mark_i       (Dataflow == core_pkg::Is ? input_zero : weight_zero),
    .line_o       (lines[1]),
    .mark_o       (col_line_zero),
    .real_o       (col_real),
    .lanes_o      (col_lanes),
    .requests_o   (col_requests),
    .turns_o      (col_turns),
    .last_turn_o  (last_turns[1*TurnBits+:TurnBits]),
    .bad_address_o(bad_lines[1])
  );

  address_generator #(
    .Across      (OnCols),
    .Along       (SumsStay ? OnRows : InTime),
    .AlongRows   (SumsStay),
    .Size        (Cols),
    .Rows        (Rows),
    .BlockDelay  (SumDelay + SumSlack - Lead),
    .CommitDelay (SumDelay),
    .ElementBytes(4),
    .Lanes       (RowWords),
    .Banks       (Banks),
    .BankRows    (BankRows),
    .TurnBits    (TurnBits)
  ) u_sum_addresses (
    .clk_i,
    .rst_ni       (rst_n),
    .tick_i       (tick),
    .tick_clk_i   (tick_clk),
    .push_i       (push_q),
    .new_step_i   (start_i),
    .compute_i    (compute_q),
    .across_walk_i(cols_walk),
    .along_walk_i (SumsStay ? rows_walk : time_walk),
    .commit_i     (SumsStay ? last_beat : first_beat),
    .first_pass_i (first_pass),
    .mark_i       (from_zero),
    .line_o       (lines[2]),
    .mark_o       (sums_from_zero),
    .real_o       (sum_real),
    .lanes_o      (sum_lanes),
    .requests_o   (sum_requests),
    .turns_o      (sum_turns),
    .last_turn_o  (last_turns[2*TurnBits+:TurnBits]),
    .bad_address_o(bad_lines[2])
  );

  // Data

  logic [Banks-1:0] row_banks, col_banks, sum_read_banks, sum_write_banks, dma_banks;
  logic [Lanes*RequestBits-1:0] row_reads, col_reads, dma_requests;
  logic [RowWords*RequestBits-1:0] sum_reads, sum_writes;
  logic [RowWidth-1:0] row_data, col_data, stored_sums, total_sums, dma_write_row, dma_read_row;
  logic [Rows*Width-1:0] row_operands;
  logic [Cols*Width-1:0] col_operands;
  logic [Cols*32-1:0] sums;
  logic [Rows-1:0] row_valid;
  logic [Cols-1:0] col_valid, sum_valid;
  logic [7:0] row_zero, col_zero;
  logic array_beat, swap;

  feeder #(
    .Size    (Rows),
    .Width   (Width),
    .Lanes   (Lanes),
    .Banks   (Banks),
    .BankRows(BankRows),
    .TurnBits(TurnBits)
  ) u_row_feeder (
    .clk_i,
    .rst_ni    (rst_n),
    .tick_i    (tick),
    .grant_i   (grants[0]),
    .turn_i    (turns[0*TurnBits+:TurnBits]),
    .real_i    (row_real),
    .lanes_i   (row_lanes),
    .requests_i(row_requests),
    .turns_i   (row_turns),
    .zero_i    (row_line_zero),
    .banks_o   (row_banks),
    .reads_o   (row_reads),
    .data_i    (row_data),
    .operands_o(row_operands),
    .valid_o   (row_valid),
    .zero_o    (row_zero)
  );

  feeder #(
    .Size    (Cols),
    .Width   (Width),
    .Lanes   (Lanes),
    .Banks   (Banks),
    .BankRows(BankRows),
    .TurnBits(TurnBits)
  ) u_col_feeder (
    .clk_i,
    .rst_ni    (rst_n),
    .tick_i    (tick),
    .grant_i   (grants[1]),
    .turn_i    (turns[1*TurnBits+:TurnBits]),
    .real_i    (col_real),
    .lanes_i   (col_lanes),
    .requests_i(col_requests),
    .turns_i   (col_turns),
    .zero_i    (col_line_zero),
    .banks_o   (col_banks),
    .reads_o   (col_reads),
    .data_i    (col_data),
    .operands_o(col_operands),
    .valid_o   (col_valid),
    .zero_o    (col_zero)
  );

  delay u_beat_delay (
    .clk_i (tick_clk),
    .rst_ni(rst_n),
    .data_i(lines[0]),
    .data_o(array_beat)
  );

  delay #(
    .Cycles(SwapDelay)
  ) u_swap_delay (
    .clk_i (tick_clk),
    .rst_ni(rst_n),
    .data_i(SumsStay ? last_beat : first_beat),
    .data_o(swap)
  );

  systolic_array #(
    .Rows            (Rows),
    .Cols            (Cols),
    .OutputStationary(SumsStay),
    .Format          (Format),
    .MacLatency      (MacLatency)
  ) u_array (
    .clk_i      (tick_clk),
    .rst_ni     (rst_n),
    .row_i      (row_operands),
    .row_valid_i(row_valid),
    .row_zero_i (row_zero),
    .col_i      (col_operands),
    .col_valid_i(col_valid),
    .col_zero_i (col_zero),
    .beat_i     (array_beat),
    .swap_i     (swap),
    .sum_o      (sums),
    .sum_valid_o(sum_valid)
  );

  accumulator #(
    .Size    (Cols),
    .Format  (Format),
    .Lanes   (RowWords),
    .Banks   (Banks),
    .BankRows(BankRows),
    .TurnBits(TurnBits)
  ) u_accumulator (
    .clk_i,
    .grant_i            (grants[2]),
    .turn_i             (turns[2*TurnBits+:TurnBits]),
    .write_i            (write_sums),
    .sums_i             (sums),
    .from_zero_i        (sums_from_zero),
    .real_i             (sum_real & sum_valid),
    .lanes_i            (sum_lanes),
    .requests_i         (sum_requests),
    .turns_i            (sum_turns),
    .read_banks_o       (sum_read_banks),
    .reads_o            (sum_reads),
    .stored_i           (stored_sums),
    .write_banks_o      (sum_write_banks),
    .writes_o           (sum_writes),
    .totals_o           (total_sums),
    .written_o          (sum_written_o),
    .written_addresses_o(sum_address_o),
    .written_data_o     (sum_data_o)
  );

  dma_port #(
    .Width      (Width),
    .RowWords   (RowWords),
    .Banks      (Banks),
    .BankRows   (BankRows),
    .PortBytes  (PortBytes),
    .OutputLanes(OutputLanes),
    .BytesBits  (BytesBits)
  ) u_dma_port (
    .clk_i,
    .request_i    (dma_req_i),
    .address_i    (dma_address_i),
    .bytes_i      (dma_bytes_i),
    .write_data_i (dma_wdata_i),
    .read_data_o  (dma_rdata_o),
    .bad_address_o(bad_move),
    .banks_o      (dma_banks),
    .requests_o   (dma_requests),
    .write_row_o  (dma_write_row),
    .read_row_i   (dma_read_row)
  );

  scratchpad #(
    .Width       (Width),
    .RowWords    (RowWords),
    .Banks       (Banks),
    .TwoPortBanks(TwoPortBanks),
    .BankRows    (BankRows)
  ) u_scratchpad (
    .clk_i,
    .row_banks_i      (row_banks),
    .row_reads_i      (row_reads),
    .row_data_o       (row_data),
    .col_banks_i      (col_banks),
    .col_reads_i      (col_reads),
    .col_data_o       (col_data),
    .sum_read_banks_i (sum_read_banks),
    .sum_reads_i      (sum_reads),
    .sum_data_o       (stored_sums),
    .sum_write_banks_i(sum_write_banks),
    .sum_writes_i     (sum_writes),
    .sum_data_i       (total_sums),
    .dma_banks_i      (dma_banks),
    .dma_requests_i   (dma_requests),
    .dma_write_i,
    .dma_data_i       (dma_write_row),
    .dma_data_o       (dma_read_row),
    .clash_o          (clash)
  );

  // Counters

  logic [63:0] row_reads_q, col_reads_q;

  assign input_reads_o  = Dataflow == core_pkg::Is ? col_reads_q : row_reads_q;
  assign weight_reads_o = Dataflow == core_pkg::Is ? row_reads_q : col_reads_q;

  always_ff @(posedge clk_i or negedge rst_n) begin
    if (!rst_n) begin
      compute_cycles_o    <= '0;
      fill_drain_cycles_o <= '0;
      conflict_cycles_o   <= '0;
      passes_o            <= '0;
      issued_macs_o       <= '0;
      row_reads_q         <= '0;
      col_reads_q         <= '0;
      sums_retired_o      <= '0;
    end else if (tick) begin
      compute_cycles_o    <= compute_cycles_o + 64'(beat);
      fill_drain_cycles_o <= fill_drain_cycles_o + 64'(fill_drain);
      passes_o            <= passes_o + 64'(first_beat);
      issued_macs_o       <= issued_macs_o + macs;
      row_reads_q         <= row_reads_q + 64'($countones(row_real));
      col_reads_q         <= col_reads_q + 64'($countones(col_real));
      sums_retired_o      <= sums_retired_o + 64'($countones(sum_real));
    end else if (running) begin
      conflict_cycles_o <= conflict_cycles_o + 1'b1;
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (busy_o && lines[2]) a_sums_come_with_their_line : assert (sum_valid == '1);
    if (lines != '0) a_lines_end_with_their_step : assert (scheduled);
  end
`endif

endmodule
