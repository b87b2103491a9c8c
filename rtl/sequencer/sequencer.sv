// Runs a program step by step: has the DMA fetch each block, and hands its queue to the DMA and
// the vector unit, and its computes to the array. Only loads may start beside a vector command. At
// the first fault it starts nothing more, and ends once all is quiet.
module sequencer #(
  parameter int unsigned Format    = array_pkg::Int16,
  parameter int unsigned BeatBytes = 4  // of a fetch
) (
  input  logic                            clk_i,
  input  logic                            rst_ni,

  input  logic                            start_i,  // only while not busy
  input  logic [47:0]                     program_address_i,
  input  logic [15:0]                     program_bytes_i,
  output logic                            busy_o,
  output logic                            ends_o,   // in the last busy cycle, which is no step's
  output logic [31:0]                     step_o,
  output logic [3:0]                      fault_o,

  output logic                            dma_start_o,
  output logic [isa_pkg::MoveBits-1:0]    move_o,
  output logic                            fetch_o,
  output logic                            stop_o,
  input  logic                            dma_busy_i,
  input  logic                            bus_error_i,
  input  logic                            fetched_i,
  input  logic [8*BeatBytes-1:0]          fetched_data_i,
  output logic                            between_moves_o,  // the last fetch or move has ended
  output logic                            takes_o,          // the queue's next word is read

  output logic                            vector_take_o,
  output logic [isa_pkg::MoveBits-1:0]    word_o,
  input  logic                            vector_busy_i,
  input  logic                            bad_instruction_i,

  output logic                            push_o,
  output logic [isa_pkg::ComputeBits-1:0] compute_o,
  input  logic                            bad_compute_i,
  output logic                            step_start_o,
  output logic [3:0]                      sharing_o,
  input  logic                            array_busy_i,
  input  logic [3:0]                      array_fault_i
);

  localparam int unsigned QueueLog = $clog2(isa_pkg::QueueDepth);

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::header_t header_q;  // the last that came; at first it only points to the first block
  // verilator lint_on UNUSEDSIGNAL
  isa_pkg::header_t first_header;
  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::move_t fetch, arrived;
  // verilator lint_on UNUSEDSIGNAL
  logic [isa_pkg::QueueDepth-1:0] loads_q;  // of the queue's places
  logic [7:0] queued_q, taken_q;
  logic got_header, got_move, got_compute, bad_header, bad_move, bad_word, bad_block;
  logic first_q, fetching_q, starting_q, step_over, has_next;
  logic [3:0] fault;

  block_reader #(
    .BeatBytes(BeatBytes)
  ) u_block_reader (
    .clk_i,
    .rst_ni,
    .start_i  (step_start_o),
    .beat_i   (fetched_i),
    .data_i   (fetched_data_i),
    .moves_i  (header_q.moves),
    .header_o (got_header),
    .move_o   (got_move),
    .compute_o(got_compute),
    .command_o(compute_o)
  );

  command_check #(
    .Format(Format)
  ) u_command_check (
    .command_i    (arrived),
    .block_bytes_i(header_q.next_bytes),
    .bad_header_o (bad_header),
    .bad_move_o   (bad_move)
  );

  word_check #(
    .Format(Format)
  ) u_word_check (
    .clk_i,
    .clear_i   (start_i),
    .queued_i  (got_move),
    .last_i    (queued_q + 8'd1 == header_q.moves),
    .word_i    (arrived),
    .bad_move_i(bad_move),
    .bad_o     (bad_word)
  );

  assign arrived = compute_o[isa_pkg::MoveBits-1:0];

  always_ff @(posedge clk_i) begin
    if (got_move) begin
      loads_q[queued_q[QueueLog-1:0]] <= arrived.tag == 8'(isa_pkg::MoveTag) &&
          arrived.cargo != output_pkg::StoreCargo && arrived.cargo != output_pkg::ZerosCargo;
    end
  end

  sram #(
    .Width(isa_pkg::MoveBits),
    .Depth(isa_pkg::QueueDepth)
  ) u_move_queue (
    .clk_i,
    .read_i         (takes_o),
    .read_address_i (taken_q[QueueLog-1:0]),
    .read_data_o    (word_o),
    .write_i        (got_move),
    .write_address_i(queued_q[QueueLog-1:0]),
    .write_data_i   (arrived)
  );

  assign between_moves_o = !dma_busy_i && !starting_q && !got_header && !got_move && !got_compute;
  assign takes_o = busy_o && between_moves_o && fault == '0 && taken_q != queued_q &&
      (!vector_busy_i || loads_q[taken_q[QueueLog-1:0]]);
  assign step_over = busy_o && between_moves_o && !takes_o && !vector_busy_i && !array_busy_i;
  assign has_next = first_q || header_q.next_bytes != '0;
  assign bad_block = header_q.next_bytes == '0 ||
      (5'(header_q.next_bytes) | 5'(header_q.next_address)) != '0;
  assign step_start_o = step_over && fault == '0 && has_next && !bad_block;
  assign ends_o = step_over && !step_start_o;

  assign push_o = got_compute && !bad_compute_i;
  assign sharing_o = {header_q.one_port, header_q.share_dma, header_q.share_sums,
                      header_q.share_operands};

  // A fetch is a load of one run. Its address and size are used up before its header replaces them.
  always_comb begin
    fetch = '0;
    fetch.dram_address = header_q.next_address;
    fetch.run_bytes = 37'(header_q.next_bytes);
    fetch.loop_items = {6{isa_pkg::LoopBits'(1)}};
    first_header = '0;
    first_header.next_address = program_address_i;
    first_header.next_bytes = program_bytes_i;
  end

  assign fetch_o = fetching_q || step_start_o;
  assign move_o = fetch_o ? fetch : word_o;
  assign vector_take_o = starting_q && word_o[7:0] != 8'(isa_pkg::MoveTag);
  assign dma_start_o = step_start_o || (starting_q && !vector_take_o);
  assign stop_o = fault_o != '0;

  assign fault = fault_o != '0 ? fault_o : bus_error_i ? 4'(isa_pkg::FaultBusError) : array_fault_i;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {busy_o, first_q, fetching_q, starting_q} <= '0;
      {step_o, fault_o, queued_q, taken_q, header_q} <= '0;
    end else if (start_i) begin
      {busy_o, first_q} <= 2'b11;
      {step_o, fault_o, queued_q, taken_q} <= '0;
      header_q <= first_header;
    end else if (busy_o) begin
      busy_o     <= !ends_o;
      starting_q <= takes_o;
      if (got_header) header_q <= compute_o[isa_pkg::HeaderBits-1:0];
      if (got_move) queued_q <= queued_q + 8'd1;
      if (takes_o) {taken_q, fetching_q} <= {taken_q + 8'd1, 1'b0};
      if (step_over && fault == '0 && has_next) begin
        {first_q, queued_q, taken_q} <= '0;
        fetching_q <= 1'b1;
        step_o     <= step_o + 32'(!first_q);
      end

      if (fault != '0) fault_o <= fault;
      else if ((got_header && bad_header) || (got_move && bad_word) || bad_instruction_i ||
               (got_compute && bad_compute_i) || (ends_o && has_next)) begin
        fault_o <= 4'(isa_pkg::FaultBadCommand);
      end
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (start_i) a_starts_when_idle : assert (!busy_o && !dma_busy_i && !array_busy_i);
    if (!busy_o) a_vector_ends_with_the_program : assert (!vector_busy_i);
    if (got_move) a_queue_has_room : assert (queued_q < 8'(isa_pkg::QueueDepth));
  end
`endif

endmodule
