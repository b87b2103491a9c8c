// A grid of PEs with its skew and deskew. docs/rtl.md describes the ports and their timing.
module systolic_array #(
  parameter  int unsigned Rows             = 4,
  parameter  int unsigned Cols             = 4,
  parameter  bit          OutputStationary = 1'b0,  // otherwise weights or inputs stay, as fed
  parameter  int unsigned Format           = array_pkg::Int16,
  parameter  int unsigned MacLatency       = 1,
  localparam int unsigned OperandWidth     = array_pkg::operand_width(Format),
  localparam int unsigned Width            = array_pkg::factor_width(Format),
  localparam int unsigned SumWidth         = array_pkg::SumWidth
) (
  input  logic                         clk_i,
  input  logic                         rst_ni,

  input  logic [Rows*OperandWidth-1:0] row_i,
  input  logic [Rows-1:0]              row_valid_i,
  input  logic [7:0]                   row_zero_i,
  input  logic [Cols*OperandWidth-1:0] col_i,
  input  logic [Cols-1:0]              col_valid_i,
  input  logic [7:0]                   col_zero_i,
  input  logic                         beat_i,
  input  logic                         swap_i,

  output logic [Cols*32-1:0]           sum_o,
  output logic [Cols-1:0]              sum_valid_o
);

  // A column acts as a whole: it takes operands as the token reaches it, and gives up sums as the
  // token leaves it.
  localparam int unsigned SwapRow = OutputStationary ? Rows - 1 : 0;

  logic [Rows*Width-1:0] row_factors, left;
  logic [Rows-1:0] left_valid;
  logic [Cols*Width-1:0] col_factors, top;
  logic [Cols-1:0] top_valid;
  logic [Cols*SumWidth-1:0] sums;

  centre #(
    .Lanes (Rows),
    .Format(Format)
  ) u_row_centre (
    .operands_i(row_i),
    .zero_i    (row_zero_i),
    .factors_o (row_factors)
  );

  centre #(
    .Lanes (Cols),
    .Format(Format)
  ) u_col_centre (
    .operands_i(col_i),
    .zero_i    (col_zero_i),
    .factors_o (col_factors)
  );

  skew #(
    .Lanes(Rows),
    .Width(Width)
  ) u_row_skew (
    .clk_i,
    .rst_ni,
    .data_i (row_factors),
    .valid_i(row_valid_i),
    .data_o (left),
    .valid_o(left_valid)
  );

  skew #(
    .Lanes(Cols),
    .Width(Width)
  ) u_col_skew (
    .clk_i,
    .rst_ni,
    .data_i (col_factors),
    .valid_i(col_valid_i),
    .data_o (top),
    .valid_o(top_valid)
  );

  for (genvar r = 0; r < Rows; r++) begin : g_row
    logic [Cols*Width-1:0] col_in;
    logic [Cols*SumWidth-1:0] sum_in, sum;
    logic [Cols-1:0] col_valid_in, sum_valid_in, sum_valid;
    logic beat_in, swap_in;
    // verilator lint_off UNUSEDSIGNAL
    logic [Cols*Width-1:0] col;  // the operands end in the bottom row,
    logic [Cols-1:0] col_valid, swap;  // and only one row's swaps matter to the columns
    // verilator lint_on UNUSEDSIGNAL

    if (r == 0) begin : g_top
      assign col_in       = top;
      assign col_valid_in = top_valid;
      // A sum that travels starts as a valid zero; a drain chain fills with nothing.
      assign sum_in       = '0;
      assign sum_valid_in = {Cols{!OutputStationary}};
      assign beat_in      = beat_i;
      assign swap_in      = swap_i;
    end else begin : g_below
      assign col_in       = g_row[r-1].col;
      assign col_valid_in = g_row[r-1].col_valid;
      assign sum_in       = g_row[r-1].sum;
      assign sum_valid_in = g_row[r-1].sum_valid;

      delay #(
        .Width(2)
      ) u_token_skew (
        .clk_i,
        .rst_ni,
        .data_i({g_row[r-1].beat_in, g_row[r-1].swap_in}),
        .data_o({beat_in, swap_in})
      );
    end

    pe_row #(
      .Cols            (Cols),
      .OutputStationary(OutputStationary),
      .Format          (Format),
      .MacLatency      (MacLatency)
    ) u_pes (
      .clk_i,
      .rst_ni,
      .row_i        (left[r*Width+:Width]),
      .row_valid_i  (left_valid[r]),
      .beat_i       (beat_in),
      .swap_i       (swap_in),
      .col_i        (col_in),
      .col_o        (col),
      .col_valid_i  (col_valid_in),
      .col_valid_o  (col_valid),
      .sum_i        (sum_in),
      .sum_o        (sum),
      .sum_valid_i  (sum_valid_in),
      .sum_valid_o  (sum_valid),
      .swap_o       (swap),
      .column_swap_i(g_row[SwapRow].swap)
    );
  end

  skew #(
    .Lanes   (Cols),
    .Width   (SumWidth),
    .Reversed(1'b1)
  ) u_deskew (
    .clk_i,
    .rst_ni,
    .data_i (g_row[Rows-1].sum),
    .valid_i(g_row[Rows-1].sum_valid),
    .data_o (sums),
    .valid_o(sum_valid_o)
  );

  for (genvar c = 0; c < Cols; c++) begin : g_sum
    assign sum_o[c*32+:32] = 32'(signed'(sums[c*SumWidth+:SumWidth]));
  end

endmodule
