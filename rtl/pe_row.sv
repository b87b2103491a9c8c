// A row of processing elements: PE c is lane c of every vector here. One value stays in a PE for a
// whole pass, an operand or a sum. It has a spare register, so that the next pass can follow
// without a gap. A module for each PE would simulate ten times slower.
module pe_row #(
  parameter  int unsigned Cols             = 1,
  parameter  bit          OutputStationary = 1'b0,
  parameter  int unsigned Format           = array_pkg::Int16,
  parameter  int unsigned MacLatency       = 1,
  localparam int unsigned Width            = array_pkg::factor_width(Format),
  localparam int unsigned SumWidth         = array_pkg::SumWidth
) (
  input  logic                     clk_i,
  input  logic                     rst_ni,

  // These enter PE 0 and move right.
  input  logic [Width-1:0]         row_i,
  input  logic                     row_valid_i,
  input  logic                     beat_i,
  input  logic                     swap_i,

  // These come from the row above and go to the row below.
  input  logic [Cols*Width-1:0]    col_i,
  output logic [Cols*Width-1:0]    col_o,
  input  logic [Cols-1:0]          col_valid_i,
  output logic [Cols-1:0]          col_valid_o,
  input  logic [Cols*SumWidth-1:0] sum_i,
  output logic [Cols*SumWidth-1:0] sum_o,
  input  logic [Cols-1:0]          sum_valid_i,
  output logic [Cols-1:0]          sum_valid_o,

  output logic [Cols-1:0]          swap_o,        // the PEs that swap now
  input  logic [Cols-1:0]          column_swap_i  // the columns that fill or drain their spares now
);

  // What stays is a sum or an operand.
  localparam int unsigned StayWidth = OutputStationary ? SumWidth : Width;

  logic [Cols*Width-1:0] row_q, col_q, factor;
  logic [Cols-1:0] row_valid_q, col_valid_q, factor_valid, beat_q, swap_q, late_tag;
  logic [Cols*StayWidth-1:0] stationary_d, stationary_q;
  logic [Cols*StayWidth-1:0] spare_d, spare_q;
  logic [Cols*SumWidth-1:0] addend, total, sum_d, sum_q;
  logic [Cols-1:0] sum_valid_d, sum_valid_q;

  mac #(
    .Lanes  (Cols),
    .Format (Format),
    .Latency(MacLatency)
  ) u_mac (
    .clk_i,
    .rst_ni,
    .a_i    (row_q),
    .b_i    (factor),
    .valid_i(row_valid_q & factor_valid),
    .tag_i  (OutputStationary ? swap_q : beat_q),
    .tag_o  (late_tag),
    .sum_i  (addend),
    .sum_o  (total)
  );

  if (OutputStationary) begin : g_sum_stays
    assign factor       = col_q;
    assign factor_valid = col_valid_q;
    assign addend       = stationary_q;
    assign swap_o       = late_tag;
    assign sum_valid_d  = sum_valid_i | column_swap_i;

    always_comb begin
      stationary_d = total;
      spare_d      = spare_q;
      sum_d        = sum_i;
      if ((swap_o | column_swap_i) != '0) begin  // spares a simulator the loop in most cycles
        for (int c = 0; c < Cols; c++) begin
          if (swap_o[c]) begin
            spare_d[c*SumWidth+:SumWidth]      = total[c*SumWidth+:SumWidth];
            stationary_d[c*SumWidth+:SumWidth] = '0;
          end
          if (column_swap_i[c]) sum_d[c*SumWidth+:SumWidth] = spare_d[c*SumWidth+:SumWidth];
        end
      end
    end
  end else begin : g_operand_stays
    logic [Cols-1:0] stationary_valid_d, stationary_valid_q, spare_valid_d, spare_valid_q;

    assign factor             = stationary_q;
    assign factor_valid       = stationary_valid_q;
    assign addend             = sum_i;
    assign swap_o             = swap_q;
    assign sum_d              = total;
    assign sum_valid_d        = sum_valid_i & late_tag;
    assign spare_valid_d      = column_swap_i & col_valid_q | ~column_swap_i & spare_valid_q;
    assign stationary_valid_d = swap_o & spare_valid_d | ~swap_o & stationary_valid_q;

    always_comb begin
      stationary_d = stationary_q;
      spare_d      = spare_q;
      if ((swap_o | column_swap_i) != '0) begin
        for (int c = 0; c < Cols; c++) begin
          if (column_swap_i[c]) spare_d[c*Width+:Width] = col_q[c*Width+:Width];
          if (swap_o[c]) stationary_d[c*Width+:Width] = spare_d[c*Width+:Width];
        end
      end
    end

    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) begin
        stationary_valid_q <= '0;
        spare_valid_q      <= '0;
      end else begin
        stationary_valid_q <= stationary_valid_d;
        spare_valid_q      <= spare_valid_d;
      end
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      row_valid_q  <= '0;
      beat_q       <= '0;
      swap_q       <= '0;
      col_valid_q  <= '0;
      sum_valid_q  <= '0;
      stationary_q <= '0;
    end else begin
      row_valid_q  <= Cols'({row_valid_q, row_valid_i});
      beat_q       <= Cols'({beat_q, beat_i});
      swap_q       <= Cols'({swap_q, swap_i});
      col_valid_q  <= col_valid_i;
      sum_valid_q  <= sum_valid_d;
      stationary_q <= stationary_d;
    end
  end

  always_ff @(posedge clk_i) begin
    row_q   <= (Cols * Width)'({row_q, row_i});
    col_q   <= col_i;
    spare_q <= spare_d;
    sum_q   <= sum_d;
  end

  assign col_o       = col_q;
  assign col_valid_o = col_valid_q;
  assign sum_o       = sum_q;
  assign sum_valid_o = sum_valid_q;

endmodule
