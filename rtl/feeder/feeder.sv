// Reads a line of operands in as many turns as it takes. Gives it to the array in the next tick.
module feeder #(
  parameter  int unsigned Size        = 1,
  parameter  int unsigned Width       = 8,
  parameter  int unsigned Lanes       = 3,
  parameter  int unsigned Banks       = 1,
  parameter  int unsigned BankRows    = 1,
  parameter  int unsigned TurnBits    = 1,
  localparam int unsigned LaneBits    = core_pkg::bits_for(Lanes),
  localparam int unsigned RequestBits = core_pkg::RequestBits
) (
  input  logic                         clk_i,
  input  logic                         rst_ni,
  input  logic                         tick_i,
  input  logic                         grant_i,
  input  logic [TurnBits-1:0]          turn_i,

  input  logic [Size-1:0]              real_i,
  input  logic [Size*LaneBits-1:0]     lanes_i,
  input  logic [Size*RequestBits-1:0]  requests_i,
  input  logic [Size*TurnBits-1:0]     turns_i,
  input  logic [7:0]                   zero_i,

  output logic [Banks-1:0]             banks_o,
  output logic [Lanes*RequestBits-1:0] reads_o,
  input  logic [Lanes*Width-1:0]       data_i,

  output logic [Size*Width-1:0]        operands_o,
  output logic [Size-1:0]              valid_o,
  output logic [7:0]                   zero_o
);

  logic [Size-1:0] chosen, arriving_q;
  logic [Size*LaneBits-1:0] lanes_q;
  logic [Size*Width-1:0] gathered_d, gathered_q, operands_q;
  logic ticked_q;

  line_port #(
    .Size    (Size),
    .Lanes   (Lanes),
    .Banks   (Banks),
    .BankRows(BankRows),
    .TurnBits(TurnBits)
  ) u_port (
    .grant_i,
    .turn_i,
    .real_i,
    .lanes_i,
    .requests_i,
    .turns_i,
    .chosen_o  (chosen),
    .banks_o,
    .requests_o(reads_o)
  );

  always_comb begin
    gathered_d = gathered_q;
    if (arriving_q != '0) begin  // spares a simulator the loop
      for (int i = 0; i < Size; i++) begin
        if (arriving_q[i]) begin
          gathered_d[i*Width+:Width] = data_i[32'(lanes_q[i*LaneBits+:LaneBits])*Width+:Width];
        end
      end
    end
  end

  // A line is whole in the first cycle of the next tick, after which the next one arrives.
  assign operands_o = ticked_q ? gathered_d : operands_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) valid_o <= '0;
    else if (tick_i) valid_o <= real_i;
  end

  always_ff @(posedge clk_i) begin
    ticked_q   <= tick_i;
    arriving_q <= chosen;
    lanes_q    <= lanes_i;
    gathered_q <= gathered_d;
    operands_q <= operands_o;
    if (tick_i) zero_o <= zero_i;
  end

endmodule
