// Turns an access to consecutive bytes into a request for each lane. It covers at most a row's
// worth, so it may run into the next row, but takes no lane twice.
module dma_port #(
  parameter  int unsigned Width       = 8,  // of a lane
  parameter  int unsigned RowWords    = 3,
  parameter  int unsigned Banks       = 1,
  parameter  int unsigned BankRows    = 1,
  parameter  int unsigned PortBytes   = 4,
  parameter  int unsigned OutputLanes = 1,
  parameter  int unsigned BytesBits   = 8,
  localparam int unsigned RowWidth    = 32 * RowWords,
  localparam int unsigned Lanes       = RowWidth / Width,
  localparam int unsigned RequestBits = core_pkg::RequestBits
) (
  input  logic                         clk_i,
  input  logic                         request_i,
  input  logic [31:0]                  address_i,
  input  logic [BytesBits-1:0]         bytes_i,
  input  logic [8*PortBytes-1:0]       write_data_i,
  output logic [32*OutputLanes-1:0]    read_data_o,
  output logic                         bad_address_o,

  output logic [Banks-1:0]             banks_o,
  output logic [Lanes*RequestBits-1:0] requests_o,
  output logic [RowWidth-1:0]          write_row_o,
  input  logic [RowWidth-1:0]          read_row_i
);

  localparam int unsigned Shift = $clog2(Width / 8);
  localparam int unsigned LaneBits = core_pkg::bits_for(Lanes);
  localparam int unsigned RowBits = core_pkg::bits_for(BankRows);
  localparam int unsigned BankBits = core_pkg::bits_for(Banks);
  localparam int unsigned Bytes = 4 * RowWords * BankRows * Banks;

  // verilator lint_off UNUSEDSIGNAL
  logic [core_pkg::PlaceBits-1:0] place;  // the bank's upper bits are 0 at a good address
  // verilator lint_on UNUSEDSIGNAL
  logic [BankBits-1:0] bank, next_bank;
  logic [RowBits-1:0] row, next_row;
  logic [LaneBits-1:0] first, first_q;
  logic [LaneBits:0] past;  // the last lane, as if the row went on

  locate #(
    .Lanes   (Lanes),
    .BankRows(BankRows)
  ) u_locate (
    .offset_i(32'($clog2(Bytes)'(address_i)) >> Shift),
    .place_o (place)
  );

  assign bad_address_o = request_i && 33'(address_i) + 33'(bytes_i) > 33'(Bytes);
  assign {bank, row, first} = place[BankBits+RowBits+LaneBits-1:0];
  assign {next_bank, next_row} =
      row == RowBits'(BankRows - 1) ? {bank + 1'b1, RowBits'(0)} : {bank, row + 1'b1};
  assign past = (LaneBits + 1)'(32'(first) + (32'(bytes_i) >> Shift));

  // verilator lint_off WIDTHCONCAT
  always_comb begin
    banks_o     = '0;
    requests_o  = '0;
    write_row_o = '0;
    if (request_i && !bad_address_o) begin
      banks_o = Banks'(1) << bank | Banks'(32'(past) > Lanes) << next_bank;
      for (int l = 0; l < Lanes; l++) begin
        if (l >= 32'(first) && l < 32'(past)) begin
          requests_o[l*RequestBits+:RequestBits] = RequestBits'({1'b1, bank, row});
        end else if (l + Lanes < 32'(past)) begin
          requests_o[l*RequestBits+:RequestBits] = RequestBits'({1'b1, next_bank, next_row});
        end
      end
      write_row_o = RowWidth'({2{RowWidth'(write_data_i)}} << 32'(first) * Width >> RowWidth);
    end
  end
  // verilator lint_on WIDTHCONCAT

  always_ff @(posedge clk_i) begin
    if (request_i) first_q <= first;
  end

  // A read starts at a whole word.
  assign read_data_o = (32 * OutputLanes)'({2{read_row_i}} >> 32'(first_q) / (32 / Width) * 32);

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (request_i) a_access_fits_a_row : assert (32'(bytes_i) <= 4 * RowWords);
  end
`endif

endmodule
