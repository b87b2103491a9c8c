// Asks for a move's bursts, one a cycle and without waiting for their data, and counts the answers
// that are owed. It serves AR and AW alike.
module address_channel #(
  parameter int unsigned WriteDelay = 0  // before the first write, while its data is made
) (
  input  logic                         clk_i,
  input  logic                         rst_ni,
  input  logic                         start_i,
  input  logic [isa_pkg::MoveBits-1:0] move_i,
  input  logic                         write_i,
  input  logic [2:0]                   beat_log_i,
  input  logic [3:0]                   burst_log_i,
  input  logic                         stop_i,        // ask for no more than the data needs
  input  logic                         data_began_i,  // the data of a write's next burst did
  output logic                         data_owed_o,   // a burst was offered whose data has not
  input  logic                         answer_i,      // a burst's last
  output logic                         busy_o,

  output logic                         valid_o,
  input  logic                         ready_i,
  output logic [47:0]                  address_o,
  output logic [7:0]                   length_o,
  output logic [7:0]                   user_o         // {ends the move, unwanted bytes at its end}
);

  logic walking, ends_move, active_q, offered_q, wanted;
  logic [12:0] bytes, last_byte;
  logic [1:0] delay_q;
  logic [31:0] owed_q;
  logic signed [32:0] lead_q;  // bursts that were taken, less those whose data began

  // verilator lint_off PINCONNECTEMPTY
  move_walker u_walker (
    .clk_i,
    .rst_ni,
    .start_i,
    .move_i,
    .unit_log_i    (burst_log_i),
    .growth_log_i  (2'd0),
    .next_i        (valid_o && ready_i),
    .valid_o       (walking),
    .dram_address_o(address_o),
    .address_o     (),
    .bytes_o       (bytes),
    .ends_run_o    (),
    .ends_move_o   (ends_move)
  );
  // verilator lint_on PINCONNECTEMPTY

  // Counted from the start of the first beat.
  assign last_byte = (address_o[12:0] & ~(13'h1fff << beat_log_i)) + bytes - 13'd1;
  assign length_o = 8'(last_byte >> beat_log_i);
  assign user_o = {ends_move, ~last_byte[6:0] & ~(7'h7f << beat_log_i)};

  // After a stop the walker stays where it is, so `active_q` tells whether it still counts.
  assign wanted = active_q && walking && (!stop_i || offered_q || lead_q < 0);
  assign valid_o = wanted && delay_q == '0 && !owed_q[31];
  assign data_owed_o = lead_q > 0 || (lead_q == 0 && valid_o);
  assign busy_o = wanted || owed_q != '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      active_q  <= 1'b0;
      offered_q <= 1'b0;
      delay_q   <= '0;
      owed_q    <= '0;
      lead_q    <= '0;
    end else begin
      active_q  <= start_i || busy_o;
      offered_q <= valid_o && !ready_i;
      delay_q   <= start_i && write_i ? 2'(WriteDelay) : delay_q - 2'(delay_q != '0);
      owed_q    <= owed_q + 32'(valid_o && ready_i) - 32'(answer_i);
      lead_q    <= lead_q + 33'(valid_o && ready_i && write_i) - 33'(data_began_i);
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (answer_i) a_answer_was_owed : assert (owed_q != '0);
    if (offered_q) a_offer_stands : assert (valid_o);
  end
`endif

endmodule
