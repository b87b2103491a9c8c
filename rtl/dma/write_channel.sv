// Gathers pieces into words of the bus, and queues those for the W channel.
module write_channel #(
  parameter  int unsigned BusBytes = 4,
  localparam int unsigned BusLog   = $clog2(BusBytes)
) (
  input  logic                  clk_i,
  input  logic                  rst_ni,
  input  logic                  piece_i,
  input  logic [8*BusBytes-1:0] data_i,   // the first byte is lowest, and those past the last are 0
  input  logic [BusLog-1:0]     offset_i,
  input  logic [BusLog:0]       bytes_i,
  input  logic                  ends_word_i,
  input  logic                  ends_burst_i,
  output logic [2:0]            words_o,  // in the queue, which holds 4

  output logic                  wvalid_o,
  input  logic                  wready_i,
  output logic [8*BusBytes-1:0] wdata_o,
  output logic [BusBytes-1:0]   wstrb_o,
  output logic                  wlast_o
);

  logic [8*BusBytes-1:0] data, gathered_data_q;
  logic [BusBytes-1:0] strobes, gathered_strobes_q;
  logic [9*BusBytes:0] queue_q[4];
  logic [2:0] head_q, tail_q;

  always_comb begin
    data = gathered_data_q;
    strobes = gathered_strobes_q;
    if (piece_i) begin
      data |= data_i << {offset_i, 3'b0};
      strobes |= ~({BusBytes{1'b1}} << bytes_i) << offset_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (piece_i && ends_word_i) queue_q[tail_q[1:0]] <= {ends_burst_i, strobes, data};
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      gathered_data_q    <= '0;
      gathered_strobes_q <= '0;
      head_q             <= '0;
      tail_q             <= '0;
    end else begin
      if (piece_i) begin
        gathered_data_q    <= ends_word_i ? '0 : data;
        gathered_strobes_q <= ends_word_i ? '0 : strobes;
        tail_q             <= tail_q + 3'(ends_word_i);
      end
      if (wvalid_o && wready_i) head_q <= head_q + 3'd1;
    end
  end

  assign words_o = tail_q - head_q;
  assign wvalid_o = words_o != '0;
  assign {wlast_o, wstrb_o, wdata_o} = queue_q[head_q[1:0]];

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (piece_i) a_queue_has_room : assert (words_o < 3'd4);
  end
`endif

endmodule
