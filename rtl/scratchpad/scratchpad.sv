// The banks and their four ports. A port has a request for each lane, and says which banks those
// name. Its data come in the next cycle, as a row in which each lane is from its own bank. The
// accumulators' lanes are whole words.
module scratchpad #(
  parameter  int unsigned Width        = 8,  // of an operand
  parameter  int unsigned RowWords     = 3,
  parameter  int unsigned Banks        = 1,
  parameter  int unsigned TwoPortBanks = 1,
  parameter  int unsigned BankRows     = 1,
  localparam int unsigned RowWidth     = 32 * RowWords,
  localparam int unsigned Lanes        = RowWidth / Width,
  localparam int unsigned RequestBits  = core_pkg::RequestBits
) (
  input  logic                            clk_i,

  input  logic [Banks-1:0]                row_banks_i,
  input  logic [Lanes*RequestBits-1:0]    row_reads_i,
  output logic [RowWidth-1:0]             row_data_o,

  input  logic [Banks-1:0]                col_banks_i,
  input  logic [Lanes*RequestBits-1:0]    col_reads_i,
  output logic [RowWidth-1:0]             col_data_o,

  input  logic [Banks-1:0]                sum_read_banks_i,
  input  logic [RowWords*RequestBits-1:0] sum_reads_i,
  output logic [RowWidth-1:0]             sum_data_o,
  input  logic [Banks-1:0]                sum_write_banks_i,
  input  logic [RowWords*RequestBits-1:0] sum_writes_i,
  input  logic [RowWidth-1:0]             sum_data_i,

  input  logic [Banks-1:0]                dma_banks_i,
  input  logic [Lanes*RequestBits-1:0]    dma_requests_i,
  input  logic                            dma_write_i,
  input  logic [RowWidth-1:0]             dma_data_i,
  output logic [RowWidth-1:0]             dma_data_o,  // in whole words

  output logic                            clash_o      // a bank cannot serve all that want it
);

  localparam int unsigned WordLanes = 32 / Width;
  localparam int unsigned BankBits = core_pkg::bits_for(Banks);
  localparam int unsigned RowBits = core_pkg::bits_for(BankRows);
  localparam logic [Banks-1:0] TwoPorts = ~({Banks{1'b1}} << TwoPortBanks);

  logic [Banks-1:0] feeding, reading;
  logic [Lanes*RequestBits-1:0] sum_reads, sum_writes;
  (* mem2reg *) logic [RowWidth-1:0] rows[Banks];

  assign feeding = row_banks_i | col_banks_i;
  assign reading = feeding | sum_read_banks_i;
  assign clash_o = (row_banks_i & col_banks_i | feeding & sum_read_banks_i |
                    reading & sum_write_banks_i & ~TwoPorts |
                    (reading | sum_write_banks_i) & dma_banks_i) != '0;

  for (genvar b = 0; b < Banks; b++) begin : g_bank
    logic [Lanes*RequestBits-1:0] reads, writes;
    logic [RowWidth-1:0] write_data, read_data;

    // verilator lint_off WIDTHCONCAT
    always_comb begin  // with else, a simulator would copy every choice
      reads = '0;
      if (row_banks_i[b]) reads = row_reads_i;
      if (col_banks_i[b]) reads = col_reads_i;
      if (sum_read_banks_i[b]) reads = sum_reads;
      if (dma_banks_i[b] && !dma_write_i) reads = dma_requests_i;

      writes = '0;
      if (sum_write_banks_i[b]) writes = sum_writes;
      if (dma_banks_i[b] && dma_write_i) writes = dma_requests_i;
      write_data = sum_write_banks_i[b] ? sum_data_i : dma_data_i;
    end
    // verilator lint_on WIDTHCONCAT

    bank #(
      .Index  (b),
      .Banks  (Banks),
      .Lanes  (Lanes),
      .Width  (Width),
      .Depth  (BankRows),
      .TwoPort(TwoPorts[b])
    ) u_bank (
      .clk_i,
      .enable_i    (reading[b] || sum_write_banks_i[b] || dma_banks_i[b]),
      .reads_i     (reads),
      .read_data_o (read_data),
      .writes_i    (writes),
      .write_data_i(write_data)
    );

    assign rows[b] = read_data;
  end

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    logic [BankBits-1:0] row_bank_q, col_bank_q;

    always_ff @(posedge clk_i) begin
      row_bank_q <= row_reads_i[l*RequestBits+RowBits+:BankBits];
      col_bank_q <= col_reads_i[l*RequestBits+RowBits+:BankBits];
    end

    assign row_data_o[l*Width+:Width] = rows[row_bank_q][l*Width+:Width];
    assign col_data_o[l*Width+:Width] = rows[col_bank_q][l*Width+:Width];
    assign sum_reads[l*RequestBits+:RequestBits] =
        sum_reads_i[l/WordLanes*RequestBits+:RequestBits];
    assign sum_writes[l*RequestBits+:RequestBits] =
        sum_writes_i[l/WordLanes*RequestBits+:RequestBits];
  end

  for (genvar w = 0; w < RowWords; w++) begin : g_word
    logic [BankBits-1:0] sum_bank_q, dma_bank_q;

    always_ff @(posedge clk_i) begin
      sum_bank_q <= sum_reads_i[w*RequestBits+RowBits+:BankBits];
      dma_bank_q <= dma_requests_i[w*WordLanes*RequestBits+RowBits+:BankBits];
    end

    assign sum_data_o[w*32+:32] = rows[sum_bank_q][w*32+:32];
    assign dma_data_o[w*32+:32] = rows[dma_bank_q][w*32+:32];
  end

endmodule
