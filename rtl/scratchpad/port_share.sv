// The scratchpad's fourth port serves the DMA or the vector unit, which waits for the DMA.
module port_share #(
  parameter int unsigned BusBytes  = 4,
  parameter int unsigned Lanes     = 1,
  parameter int unsigned PortBytes = 4   // the greater of their widths
) (
  // verilator lint_off UNUSEDSIGNAL
  input  logic                   clk_i,  // for the assertion
  // verilator lint_on UNUSEDSIGNAL

  input  logic                   dma_request_i,
  input  logic                   dma_write_i,
  input  logic [31:0]            dma_address_i,
  input  logic [9:0]             dma_bytes_i,
  input  logic [8*BusBytes-1:0]  dma_data_i,

  input  logic                   vector_request_i,
  input  logic                   vector_write_i,
  input  logic [31:0]            vector_address_i,
  input  logic [9:0]             vector_bytes_i,
  input  logic [32*Lanes-1:0]    vector_data_i,

  output logic                   request_o,
  output logic                   write_o,
  output logic [31:0]            address_o,
  output logic [9:0]             bytes_o,
  output logic [8*PortBytes-1:0] data_o
);

  assign request_o = dma_request_i || vector_request_i;
  assign write_o = dma_write_i || vector_write_i;
  assign address_o = vector_request_i ? vector_address_i : dma_address_i;
  assign bytes_o = vector_request_i ? vector_bytes_i : dma_bytes_i;
  assign data_o = vector_write_i ? (8 * PortBytes)'(vector_data_i) : (8 * PortBytes)'(dma_data_i);

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (vector_request_i) a_serves_one_at_a_time : assert (!dma_request_i);
  end
`endif

endmodule
