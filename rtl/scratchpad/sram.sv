// The chip's only kind of memory: put a macro here. A read's data come in the next cycle, and stay
// until the next read. With two ports, a read of the word that is being written gives anything.
module sram #(
  parameter  int unsigned Width       = 8,
  parameter  int unsigned Depth       = 2,
  parameter  bit          TwoPort     = 1'b0,  // whether it can read and write in one cycle
  localparam int unsigned AddressBits = Depth > 1 ? $clog2(Depth) : 1
) (
  input  logic                   clk_i,
  input  logic                   read_i,
  input  logic [AddressBits-1:0] read_address_i,
  output logic [Width-1:0]       read_data_o,
  input  logic                   write_i,
  input  logic [AddressBits-1:0] write_address_i,
  input  logic [Width-1:0]       write_data_i
);

  logic [Width-1:0] words_q[Depth];

  always_ff @(posedge clk_i) begin
    if (read_i && (TwoPort || !write_i)) read_data_o <= words_q[read_address_i];
    if (write_i) words_q[write_address_i] <= write_data_i;
  end

endmodule
