// Turns an offset into a place: {bank, row, lane}. The bank has all the bits that are left, and is
// negative where the offset is, so that places add up as their offsets do.
module locate #(
  parameter int unsigned Lanes    = 3,
  parameter int unsigned BankRows = 1
) (
  input  logic [31:0]                    offset_i,
  output logic [core_pkg::PlaceBits-1:0] place_o
);

  localparam int unsigned LaneBits = core_pkg::bits_for(Lanes);
  localparam int unsigned RowBits = core_pkg::bits_for(BankRows);
  localparam int unsigned FarBits = core_pkg::PlaceBits - RowBits - LaneBits;
  localparam int unsigned BanksBelow = 32'h7fff_ffff / (Lanes * BankRows);

  logic [31:0] raised, rows, banks;

  assign raised = offset_i + BanksBelow * BankRows * Lanes;
  assign rows = raised / Lanes;
  assign banks = rows / BankRows;
  assign place_o = {FarBits'(banks - BanksBelow), RowBits'(rows - banks * BankRows),
                    LaneBits'(raised - rows * Lanes)};

endmodule
