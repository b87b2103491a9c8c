// In each lane, sum_o = sum_i + a_i * b_i, with the operands of Latency - 1 cycles ago. A pair that
// is not valid leaves the sum as it is. The tag keeps pace with the product.
module mac #(
  parameter  int unsigned Lanes    = 1,
  parameter  int unsigned Format   = array_pkg::Int16,
  parameter  int unsigned Latency  = 1,
  localparam int unsigned Width    = array_pkg::factor_width(Format),
  localparam int unsigned SumWidth = array_pkg::SumWidth
) (
  input  logic                      clk_i,
  input  logic                      rst_ni,
  input  logic [Lanes*Width-1:0]    a_i,
  input  logic [Lanes*Width-1:0]    b_i,
  input  logic [Lanes-1:0]          valid_i,
  input  logic [Lanes-1:0]          tag_i,
  output logic [Lanes-1:0]          tag_o,
  input  logic [Lanes*SumWidth-1:0] sum_i,
  output logic [Lanes*SumWidth-1:0] sum_o
);

  localparam int unsigned Stages = Latency - 1;
  localparam bit Integer = Format == array_pkg::Int8 || Format == array_pkg::Int16;
  localparam int unsigned ProductWidth = Integer ? SumWidth : 64;  // whole words simulate faster

  logic [Lanes*ProductWidth-1:0] product, late_product;
  logic [Lanes-1:0] late_valid;

  delay #(
    .Width (Lanes * ProductWidth),
    .Cycles(Stages)
  ) u_product_stages (
    .clk_i,
    .rst_ni,
    .data_i(product),
    .data_o(late_product)
  );

  delay #(
    .Width (2 * Lanes),
    .Cycles(Stages)
  ) u_control_stages (
    .clk_i,
    .rst_ni,
    .data_i({tag_i, valid_i}),
    .data_o({tag_o, late_valid})
  );

  if (Integer) begin : g_integer
    always_comb begin
      for (int i = 0; i < Lanes; i++) begin
        product[i*SumWidth+:SumWidth] =
            SumWidth'(signed'(a_i[i*Width+:Width])) * SumWidth'(signed'(b_i[i*Width+:Width]));
      end
    end

    always_comb begin
      for (int i = 0; i < Lanes; i++) begin
        sum_o[i*SumWidth+:SumWidth] = sum_i[i*SumWidth+:SumWidth] +
            (late_product[i*SumWidth+:SumWidth] & {SumWidth{late_valid[i]}});
      end
    end
  end else begin : g_float
    always_comb begin
      for (int i = 0; i < Lanes; i++) begin
        product[i*ProductWidth+:ProductWidth] =
            64'(float_pkg::multiply(Format, 32'(a_i[i*Width+:Width]), 32'(b_i[i*Width+:Width])));
      end
    end

    always_comb begin
      sum_o = sum_i;
      for (int i = 0; i < Lanes; i++) begin
        if (late_valid[i]) begin
          sum_o[i*SumWidth+:SumWidth] =
              float_pkg::add(late_product[i*ProductWidth+:61], sum_i[i*SumWidth+:SumWidth]);
        end
      end
    end
  end

endmodule
