// Holds what one unit needs of each compute. One half fills for the next step while this step
// empties the other, so neither needs a second port. An entry shows from the cycle after its pop
// until the next pop.
module compute_queue #(
  parameter int unsigned Width = 1
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic             push_i,
  input  logic             new_step_i,  // the halves change places, after any push of this cycle
  input  logic [Width-1:0] data_i,
  input  logic             pop_i,
  output logic [Width-1:0] data_o
);

  logic [$clog2(isa_pkg::QueueDepth)-1:0] head_q, tail_q;
  logic filling_q, shown_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {head_q, tail_q, filling_q, shown_q} <= '0;
    end else if (new_step_i) begin
      {head_q, tail_q} <= '0;
      filling_q <= !filling_q;
    end else begin
      if (pop_i) {head_q, shown_q} <= {head_q + 1'b1, !filling_q};
      if (push_i) tail_q <= tail_q + 1'b1;
    end
  end

  for (genvar h = 0; h < 2; h++) begin : g_half
    logic [Width-1:0] entry;

    sram #(
      .Width(Width),
      .Depth(isa_pkg::QueueDepth)
    ) u_entries (
      .clk_i,
      .read_i         (pop_i && filling_q != 1'(h)),
      .read_address_i (head_q),
      .read_data_o    (entry),
      .write_i        (push_i && filling_q == 1'(h)),
      .write_address_i(tail_q),
      .write_data_i   (data_i)
    );
  end

  assign data_o = shown_q ? g_half[1].entry : g_half[0].entry;

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (new_step_i) a_the_last_step_has_ended : assert (!pop_i);
  end
`endif

endmodule
