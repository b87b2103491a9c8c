// Adds lines of sums to the scratchpad. A turn takes each sum to the adder of its lane, and reads
// what is stored there. The totals are ready in the next cycle, and wait until they may be written.
module accumulator #(
  parameter  int unsigned Size        = 1,
  parameter  int unsigned Format      = array_pkg::Int16,
  parameter  int unsigned Lanes       = 3,
  parameter  int unsigned Banks       = 1,
  parameter  int unsigned BankRows    = 1,
  parameter  int unsigned TurnBits    = 1,
  localparam int unsigned LaneBits    = core_pkg::bits_for(Lanes),
  localparam int unsigned RequestBits = core_pkg::RequestBits
) (
  input  logic                         clk_i,
  input  logic                         grant_i,
  input  logic [TurnBits-1:0]          turn_i,
  input  logic                         write_i,  // after each turn, and at the latest with the next

  input  logic [Size*32-1:0]           sums_i,
  input  logic                         from_zero_i,
  input  logic [Size-1:0]              real_i,
  input  logic [Size*LaneBits-1:0]     lanes_i,
  input  logic [Size*RequestBits-1:0]  requests_i,
  input  logic [Size*TurnBits-1:0]     turns_i,

  output logic [Banks-1:0]             read_banks_o,
  output logic [Lanes*RequestBits-1:0] reads_o,
  input  logic [Lanes*32-1:0]          stored_i,
  output logic [Banks-1:0]             write_banks_o,
  output logic [Lanes*RequestBits-1:0] writes_o,
  output logic [Lanes*32-1:0]          totals_o,

  // For observers: the writes by column, with their addresses in bytes.
  output logic [Size-1:0]              written_o,
  output logic [Size*32-1:0]           written_addresses_o,
  output logic [Size*32-1:0]           written_data_o
);

  localparam bit Integer = Format == array_pkg::Int8 || Format == array_pkg::Int16;
  localparam int unsigned BankBits = core_pkg::bits_for(Banks);
  localparam int unsigned RowBits = core_pkg::bits_for(BankRows);
  localparam logic [31:0] One = 32'h3f80_0000;

  logic [Size-1:0] chosen, chosen_q;
  logic [Size*LaneBits-1:0] lanes_q;
  logic [Lanes*32-1:0] addends, addends_q, totals_q;
  logic [Lanes-1:0] bypass_q;  // the lane read the word that it was writing
  logic [Banks-1:0] banks_q;
  logic adding_q, from_zero_q;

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
    .banks_o   (read_banks_o),
    .requests_o(reads_o)
  );

  crossbar #(
    .Size (Size),
    .Lanes(Lanes)
  ) u_addends (
    .chosen_i(chosen),
    .lanes_i,
    .words_i (sums_i),
    .words_o (addends)
  );

  function automatic logic [31:0] added(logic [31:0] a, logic [31:0] b);
    if (Integer) added = a + b;
    else added = float_pkg::add(float_pkg::multiply(array_pkg::Fp32, a, One), b);
  endfunction

  always_comb begin
    totals_o = totals_q;
    if (adding_q) begin
      for (int l = 0; l < Lanes; l++) begin
        totals_o[l*32+:32] = added(addends_q[l*32+:32], from_zero_q ? '0 :
                                   bypass_q[l] ? totals_q[l*32+:32] : stored_i[l*32+:32]);
      end
    end
  end

  assign write_banks_o = write_i ? banks_q : '0;

  always_ff @(posedge clk_i) begin
    adding_q <= grant_i;
    totals_q <= totals_o;
    if (grant_i) begin
      for (int l = 0; l < Lanes; l++) begin
        bypass_q[l] <=
            write_i && reads_o[l*RequestBits+:RequestBits] == writes_o[l*RequestBits+:RequestBits];
      end
      writes_o    <= reads_o;
      banks_q     <= read_banks_o;
      addends_q   <= addends;
      from_zero_q <= from_zero_i;
      chosen_q    <= chosen;
      lanes_q     <= lanes_i;
    end
  end

  assign written_o = write_i ? chosen_q : '0;

  for (genvar i = 0; i < Size; i++) begin : g_observed
    logic [31:0] lane;
    logic [BankBits-1:0] bank;
    logic [RowBits-1:0] row;

    assign lane = 32'(lanes_q[i*LaneBits+:LaneBits]);
    assign {bank, row} = writes_o[lane*RequestBits+:BankBits+RowBits];
    assign written_addresses_o[i*32+:32] = 4 * ((32'(bank) * BankRows + 32'(row)) * Lanes + lane);
    assign written_data_o[i*32+:32] = totals_o[lane*32+:32];
  end

endmodule
