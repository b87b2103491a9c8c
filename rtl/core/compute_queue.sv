// Holds what one unit needs of each compute, for this step and the next. An entry shows from the
// cycle after its pop until the next pop.
module compute_queue #(
  parameter int unsigned Width = 1
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic             push_i,
  input  logic [Width-1:0] data_i,
  input  logic             pop_i,
  output logic [Width-1:0] data_o
);

  localparam int unsigned Depth = 2 * isa_pkg::QueueDepth;

  logic [$clog2(Depth)-1:0] head_q, tail_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      head_q <= '0;
      tail_q <= '0;
    end else begin
      if (pop_i) head_q <= head_q + 1'b1;
      if (push_i) tail_q <= tail_q + 1'b1;
    end
  end

  sram #(
    .Width  (Width),
    .Depth  (Depth),
    .TwoPort(1'b1)
  ) u_entries (
    .clk_i,
    .read_i         (pop_i),
    .read_address_i (head_q),
    .read_data_o    (data_o),
    .write_i        (push_i),
    .write_address_i(tail_q),
    .write_data_i   (data_i)
  );

endmodule
