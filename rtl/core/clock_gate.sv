// Passes the rising edge that ends each cycle in which enable_i is high. That must settle while the
// clock is high: put your library's gating cell here, and it has the whole cycle.
module clock_gate (
  input  logic clk_i,
  input  logic enable_i,
  output logic clk_o
);

  assign clk_o = clk_i || !enable_i;

endmodule
