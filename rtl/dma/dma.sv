// Takes one move or fetch at a time over AXI4, with one access of the scratchpad a cycle. A store's
// sums pass through the output stage, which reads them and gives their outputs two cycles later.
// Zeros need no bus, and go in as many at a time as the output stage reads.
module dma #(
  parameter  int unsigned BusBytes    = 4,
  parameter  int unsigned OutputLanes = 1,
  localparam int unsigned BusLog      = $clog2(BusBytes)
) (
  input  logic                         clk_i,
  input  logic                         rst_ni,

  input  logic                         start_i,
  input  logic [isa_pkg::MoveBits-1:0] move_i,   // holds from the start until `busy_o` falls
  input  logic                         fetch_i,  // likewise: the data is commands
  input  logic                         stop_i,   // move nothing more, but end the bursts that began
  output logic                         busy_o,
  output logic                         error_o,

  // The port of the scratchpad. A fetch's data goes to the sequencer.
  output logic                         access_o,
  output logic                         load_o,
  output logic                         fetched_o,
  output logic [31:0]                  address_o,
  output logic [9:0]                   bytes_o,
  output logic [8*BusBytes-1:0]        data_o,

  // The output stage, which says what to read for a store's piece.
  output logic                         store_o,
  input  logic                         store_ready_i,
  output logic [31:0]                  sums_address_o,
  output logic [7:0]                   sums_o,
  input  logic [31:0]                  read_address_i,
  input  logic [9:0]                   read_bytes_i,
  input  logic [8*BusBytes-1:0]        outputs_i,

  output logic                         arvalid_o,
  input  logic                         arready_i,
  output logic                         awvalid_o,
  input  logic                         awready_i,
  output logic [47:0]                  axaddr_o,
  output logic [7:0]                   axlen_o,
  output logic [2:0]                   axsize_o,
  output logic [2:0]                   axprot_o,
  output logic [7:0]                   axuser_o,
  input  logic                         rvalid_i,
  input  logic [8*BusBytes-1:0]        rdata_i,
  input  logic [1:0]                   rresp_i,
  input  logic                         rlast_i,
  output logic                         wvalid_o,
  input  logic                         wready_i,
  output logic [8*BusBytes-1:0]        wdata_o,
  output logic [BusBytes-1:0]          wstrb_o,
  output logic                         wlast_o,
  input  logic                         bvalid_i,
  input  logic [1:0]                   bresp_i
);

  localparam int unsigned FetchLog = BusLog < 5 ? BusLog : 5;
  localparam int unsigned LanesLog = $clog2(OutputLanes);

  // What the write channel must know of a piece, while its sums are in the output stage.
  typedef struct packed {
    logic              valid;
    logic [BusLog-1:0] offset;
    logic [BusLog:0]   bytes;
    logic              ends_word;
    logic              ends_burst;
  } piece_t;

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::move_t move;
  logic [47:0] dram_address;
  // verilator lint_on UNUSEDSIGNAL
  logic writes, axvalid, bursts_busy, data_owed, in_burst_q;
  logic walking, ends_run, beat_q, may_store, stored;
  logic zeros, zeroing_q, ends_move;
  logic [1:0] size_log;
  logic [3:0] burst_log, store_log;
  logic [37:0] address;
  logic [12:0] bytes, piece_end;
  logic [8*BusBytes-1:0] rdata_q;
  logic [2:0] queued_words;
  piece_t piece, read_q, finishing_q;

  assign move = move_i;
  assign writes = move.cargo == output_pkg::StoreCargo;
  assign zeros = move.cargo == output_pkg::ZerosCargo;
  assign size_log = writes ? output_pkg::size_log(move.format) : 2'd0;
  assign store_log = 4'(LanesLog) + 4'(size_log) < 4'(BusLog) ? 4'(LanesLog) + 4'(size_log)
                                                              : 4'(BusLog);
  assign axsize_o = fetch_i ? 3'(FetchLog) : 3'(BusLog);
  assign axprot_o = {fetch_i, 2'b0};
  assign burst_log = axsize_o < 3'd4 ? 4'(axsize_o) + 4'd8 : 4'd12;  // 256 beats, or 4 KiB

  address_channel #(
    .WriteDelay(3)
  ) u_address_channel (
    .clk_i,
    .rst_ni,
    .start_i     (start_i && !zeros),
    .move_i,
    .write_i     (writes),
    .beat_log_i  (axsize_o),
    .burst_log_i (burst_log),
    .stop_i,
    .data_began_i(stored && !in_burst_q),
    .data_owed_o (data_owed),
    .answer_i    (bvalid_i || (rvalid_i && rlast_i)),
    .busy_o      (bursts_busy),
    .valid_o     (axvalid),
    .ready_i     (writes ? awready_i : arready_i),
    .address_o   (axaddr_o),
    .length_o    (axlen_o),
    .user_o      (axuser_o)
  );

  assign arvalid_o = axvalid && !writes;
  assign awvalid_o = axvalid && writes;
  assign busy_o = bursts_busy || beat_q || zeroing_q;

  move_walker u_walker (
    .clk_i,
    .rst_ni,
    .start_i,
    .move_i,
    .unit_log_i    (writes ? store_log : zeroing_q ? 4'(LanesLog + 2) : 4'(axsize_o)),
    .growth_log_i  (writes ? 2'd2 - size_log : 2'd0),
    .next_i        (beat_q || stored || zeroing_q),
    .valid_o       (walking),
    .dram_address_o(dram_address),
    .address_o     (address),
    .bytes_o       (bytes),
    .ends_run_o    (ends_run),
    .ends_move_o   (ends_move)
  );

  assign sums_address_o = output_pkg::port_address(address);
  assign sums_o = 8'(bytes >> size_log);
  assign access_o = load_o || store_o;
  assign address_o = writes ? read_address_i : sums_address_o;
  assign bytes_o = writes ? read_bytes_i : bytes[9:0];
  assign data_o = zeroing_q ? '0 : rdata_q >> {dram_address[BusLog-1:0], 3'b0};
  assign fetched_o = beat_q && fetch_i && !error_o && !stop_i;
  assign load_o = (zeroing_q || (beat_q && !fetch_i)) && !error_o && !stop_i;

  // The output stage cannot stall, so a piece starts only if the queue will have room for it.
  assign may_store = bursts_busy && walking && writes && (!stop_i || in_burst_q || data_owed) &&
                     queued_words + 3'(read_q.valid) + 3'(finishing_q.valid) < 3'd4;
  assign store_o = may_store && !stop_i;
  assign stored = may_store && (stop_i || store_ready_i);

  assign piece_end = dram_address[12:0] + bytes;
  assign piece.valid = stored;
  assign piece.offset = dram_address[BusLog-1:0];
  assign piece.bytes = bytes[BusLog:0];
  assign piece.ends_word = ends_run || piece_end[BusLog-1:0] == '0;
  assign piece.ends_burst = ends_run || (piece_end & ~(13'h1fff << burst_log)) == '0;

  write_channel #(
    .BusBytes(BusBytes)
  ) u_write_channel (
    .clk_i,
    .rst_ni,
    .piece_i     (finishing_q.valid),
    .data_i      (outputs_i),
    .offset_i    (finishing_q.offset),
    .bytes_i     (stop_i ? '0 : finishing_q.bytes),
    .ends_word_i (finishing_q.ends_word),
    .ends_burst_i(finishing_q.ends_burst),
    .words_o     (queued_words),
    .wvalid_o,
    .wready_i,
    .wdata_o,
    .wstrb_o,
    .wlast_o
  );

  always_ff @(posedge clk_i) begin
    if (rvalid_i) rdata_q <= rdata_i;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      beat_q      <= 1'b0;
      zeroing_q   <= 1'b0;
      error_o     <= 1'b0;
      in_burst_q  <= 1'b0;
      read_q      <= '0;
      finishing_q <= '0;
    end else begin
      beat_q      <= rvalid_i;
      zeroing_q   <= start_i ? zeros : zeroing_q && !ends_move && !stop_i;
      error_o     <= (rvalid_i && rresp_i != '0) || (bvalid_i && bresp_i != '0);
      read_q      <= piece;
      finishing_q <= read_q;
      if (stored) in_burst_q <= !piece.ends_burst;
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (start_i) a_one_move_at_a_time : assert (!busy_o && !wvalid_o && !in_burst_q);
  end
`endif

endmodule
