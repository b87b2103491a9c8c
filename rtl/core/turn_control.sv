// Gives the array's three ports their turns at the scratchpad, and ends a tick when all have had
// them. The ports are, from 0: the row feeder, the column feeder and the accumulators.
module turn_control #(
  parameter int unsigned TurnBits = 1
) (
  input  logic                  clk_i,
  input  logic                  rst_ni,
  input  logic                  enable_i,  // otherwise everything stands still
  input  logic                  share_operands_i,
  input  logic                  share_sums_i,
  input  logic                  one_port_i,

  input  logic [2:0]            lines_i,   // the ports that have a line in this tick
  input  logic [3*TurnBits-1:0] last_turns_i,
  output logic [2:0]            grants_o,
  output logic [3*TurnBits-1:0] turns_o,
  output logic                  write_o,   // the sums of the accumulators' last turn go back
  output logic                  tick_o
);

  logic [3*TurnBits-1:0] turns_q;
  logic [2:0] waiting, first_grants, later_grants, finishing, finished_q;
  logic first_q, write_q;

  assign waiting      = lines_i & ~finished_q;
  assign first_grants = waiting & {!share_sums_i, !share_operands_i, 1'b1};
  assign later_grants = waiting & {waiting[1:0] == '0, !waiting[0], 1'b1};
  assign grants_o     = !enable_i || (one_port_i && write_q) ? '0 :
                        first_q ? first_grants : later_grants;
  assign turns_o      = turns_q;
  assign write_o      = enable_i && write_q;
  assign tick_o       = enable_i && waiting == finishing && !(one_port_i && grants_o[2]);

  for (genvar p = 0; p < 3; p++) begin : g_port
    assign finishing[p] =
        grants_o[p] && turns_q[p*TurnBits+:TurnBits] == last_turns_i[p*TurnBits+:TurnBits];
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      turns_q    <= '0;
      finished_q <= '0;
      first_q    <= 1'b1;
      write_q    <= 1'b0;
    end else if (enable_i) begin
      for (int p = 0; p < 3; p++) begin
        turns_q[p*TurnBits+:TurnBits] <=
            finishing[p] ? '0 : turns_q[p*TurnBits+:TurnBits] + TurnBits'(grants_o[p]);
      end
      finished_q <= tick_o ? '0 : finished_q | finishing;
      first_q    <= tick_o;
      write_q    <= grants_o[2];
    end
  end

endmodule
