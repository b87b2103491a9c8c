// Asks the scratchpad for those elements of a line whose turn it is.
module line_port #(
  parameter  int unsigned Size        = 1,
  parameter  int unsigned Lanes       = 3,
  parameter  int unsigned Banks       = 1,
  parameter  int unsigned BankRows    = 1,
  parameter  int unsigned TurnBits    = 1,
  localparam int unsigned LaneBits    = core_pkg::bits_for(Lanes),
  localparam int unsigned RequestBits = core_pkg::RequestBits
) (
  input  logic                         grant_i,
  input  logic [TurnBits-1:0]          turn_i,
  input  logic [Size-1:0]              real_i,
  input  logic [Size*LaneBits-1:0]     lanes_i,
  input  logic [Size*RequestBits-1:0]  requests_i,
  input  logic [Size*TurnBits-1:0]     turns_i,

  output logic [Size-1:0]              chosen_o,
  output logic [Banks-1:0]             banks_o,
  output logic [Lanes*RequestBits-1:0] requests_o
);

  localparam int unsigned BankBits = core_pkg::bits_for(Banks);
  localparam int unsigned RowBits = core_pkg::bits_for(BankRows);

  always_comb begin
    chosen_o = '0;
    banks_o  = '0;
    if (grant_i) begin
      for (int i = 0; i < Size; i++) begin
        chosen_o[i] = real_i[i] && turns_i[i*TurnBits+:TurnBits] == turn_i;
        if (chosen_o[i]) begin
          banks_o = banks_o | Banks'(1) << requests_i[i*RequestBits+RowBits+:BankBits];
        end
      end
    end
  end

  crossbar #(
    .Size (Size),
    .Lanes(Lanes)
  ) u_crossbar (
    .chosen_i(chosen_o),
    .lanes_i,
    .words_i (requests_i),
    .words_o (requests_o)
  );

endmodule
