// SRAMs side by side, each with its own address. Each heeds the requests that name this bank.
module bank #(
  parameter  int unsigned Index       = 0,
  parameter  int unsigned Banks       = 1,
  parameter  int unsigned Lanes       = 3,
  parameter  int unsigned Width       = 8,
  parameter  int unsigned Depth       = 1,
  parameter  bit          TwoPort     = 1'b0,
  localparam int unsigned RequestBits = core_pkg::RequestBits
) (
  input  logic                         clk_i,
  input  logic                         enable_i,
  input  logic [Lanes*RequestBits-1:0] reads_i,
  output logic [Lanes*Width-1:0]       read_data_o,
  input  logic [Lanes*RequestBits-1:0] writes_i,
  input  logic [Lanes*Width-1:0]       write_data_i
);

  localparam int unsigned RowBits = core_pkg::bits_for(Depth);
  localparam int unsigned NameBits = RequestBits - RowBits;
  localparam logic [NameBits-1:0] Name = NameBits'(2 ** core_pkg::bits_for(Banks) + Index);

  logic clk;

  clock_gate u_gate (
    .clk_i,
    .enable_i,
    .clk_o(clk)
  );

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    sram #(
      .Width  (Width),
      .Depth  (Depth),
      .TwoPort(TwoPort)
    ) u_sram (
      .clk_i          (clk),
      .read_i         (reads_i[l*RequestBits+RowBits+:NameBits] == Name),
      .read_address_i (reads_i[l*RequestBits+:RowBits]),
      .read_data_o    (read_data_o[l*Width+:Width]),
      .write_i        (writes_i[l*RequestBits+RowBits+:NameBits] == Name),
      .write_address_i(writes_i[l*RequestBits+:RowBits]),
      .write_data_i   (write_data_i[l*Width+:Width])
    );
  end

endmodule
