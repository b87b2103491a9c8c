// Takes the zero point off each int8 operand, which gives nine bits. Other formats have none.
module centre #(
  parameter  int unsigned Lanes        = 1,
  parameter  int unsigned Format       = array_pkg::Int8,
  localparam int unsigned OperandWidth = array_pkg::operand_width(Format),
  localparam int unsigned Width        = array_pkg::factor_width(Format)
) (
  input  logic [Lanes*OperandWidth-1:0] operands_i,
  // verilator lint_off UNUSEDSIGNAL
  input  logic [7:0]                    zero_i,
  // verilator lint_on UNUSEDSIGNAL
  output logic [Lanes*Width-1:0]        factors_o
);

  if (Format == array_pkg::Int8) begin : g_int8
    always_comb begin
      for (int i = 0; i < Lanes; i++) begin
        factors_o[9*i+:9] = {operands_i[8*i+7], operands_i[8*i+:8]} - {zero_i[7], zero_i};
      end
    end
  end else begin : g_other
    assign factors_o = operands_i;
  end

endmodule
