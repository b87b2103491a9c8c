// Runs vector commands on `Lanes` lanes of fp32. Its clock stops while it is idle, and in each
// cycle in which a load has the scratchpad's port, so nothing in it needs back-pressure.
module vector_unit #(
  parameter int unsigned Format = array_pkg::Int16,
  parameter int unsigned Lanes  = 1
) (
  input  logic                         clk_i,
  input  logic                         rst_ni,

  input  logic                         take_i,  // a word of the queue that is no move, while idle
  input  logic [isa_pkg::MoveBits-1:0] word_i,
  input  logic                         stop_i,
  output logic                         busy_o,
  output logic                         bad_o,   // an instruction does not suit its command

  input  logic                         stall_i,
  output logic                         request_o,
  output logic                         write_o,
  output logic [31:0]                  address_o,
  output logic [9:0]                   bytes_o,
  output logic [32*Lanes-1:0]          wdata_o,
  input  logic [32*Lanes-1:0]          rdata_i,

  // For the counters.
  output logic                         runs_o,
  output logic [7:0]                   operations_o,
  output logic [9:0]                   read_bytes_o,
  output logic [9:0]                   write_bytes_o
);

  localparam int unsigned Loops = vector_pkg::Loops;
  localparam int unsigned Streams = isa_pkg::Streams;
  localparam int unsigned StreamBits = isa_pkg::StreamBits;
  localparam int unsigned LaterStages = 5;  // after the fetch: one to decode, and the lanes' four

  logic run_clk, fetching, across, in_body;
  logic [LaterStages-1:0] stages_q;
  logic [7:0] body_begin, body_end, kernel_end, last_lanes, lanes;
  logic [2:0] stream_count;
  logic [1:0] piece;
  logic [31:0] offset;
  logic [9:0] wanted_bytes;
  logic [Streams*StreamBits-1:0] streams;
  logic [Loops*32-1:0] outer_counts, inner_counts;
  logic [Streams*Loops*32-1:0] outer_strides, inner_strides;
  logic [isa_pkg::InstructionBits-1:0] instruction_bits;
  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::instruction_t instruction;
  isa_pkg::stream_t stream;
  // verilator lint_on UNUSEDSIGNAL
  logic [32*Lanes-1:0] sources, partners, data, read;

  assign busy_o = fetching || stages_q != '0;
  assign runs_o = busy_o && !stall_i;

  clock_gate u_gate (
    .clk_i,
    .enable_i(runs_o || take_i),
    .clk_o   (run_clk)
  );

  always_ff @(posedge run_clk or negedge rst_ni) begin
    if (!rst_ni) stages_q <= '0;
    else stages_q <= stop_i ? '0 : {stages_q[LaterStages-2:0], fetching};
  end

  vector_command #(
    .Lanes(Lanes)
  ) u_command (
    .clk_i,
    .take_i,
    .word_i,
    .body_begin_o   (body_begin),
    .body_end_o     (body_end),
    .end_o          (kernel_end),
    .across_o       (across),
    .last_lanes_o   (last_lanes),
    .stream_count_o (stream_count),
    .streams_o      (streams),
    .outer_counts_o (outer_counts),
    .inner_counts_o (inner_counts),
    .outer_strides_o(outer_strides),
    .inner_strides_o(inner_strides)
  );

  vector_issue #(
    .Lanes(Lanes)
  ) u_issue (
    .clk_i          (run_clk),
    .rst_ni,
    .take_i,
    .word_i,
    .stop_i,
    .fetching_o     (fetching),
    .body_begin_i   (body_begin),
    .body_end_i     (body_end),
    .end_i          (kernel_end),
    .across_i       (across),
    .last_lanes_i   (last_lanes),
    .outer_counts_i (outer_counts),
    .inner_counts_i (inner_counts),
    .outer_strides_i(outer_strides),
    .inner_strides_i(inner_strides),
    .lanes_o        (lanes),
    .piece_o        (piece),
    .instruction_o  (instruction_bits),
    .in_body_o      (in_body),
    .offset_o       (offset)
  );

  assign instruction = instruction_bits;
  assign stream = streams[32'(instruction.stream)*StreamBits+:StreamBits];
  assign bad_o = lanes != '0 && 32'(instruction.access) != isa_pkg::AccessNone &&
      (instruction.stream >= stream_count || (across && !in_body && !stream.broadcast) ||
       (32'(instruction.access) == isa_pkg::AccessWrite &&
        output_pkg::size_log(stream.format) != 2'd2));

  stream_port #(
    .Format(Format),
    .Lanes (Lanes)
  ) u_port (
    .clk_i,
    .run_clk_i     (run_clk),
    .rst_ni,
    .runs_i        (runs_o),
    .stop_i,
    .lanes_i       (lanes),
    .access_i      (instruction.access),
    .stream_i      (stream),
    .offset_i      (offset),
    .data_i        (data),
    .read_o        (read),
    .request_o,
    .write_o,
    .address_o,
    .bytes_o,
    .wanted_bytes_o(wanted_bytes),
    .wdata_o,
    .rdata_i
  );

  // Of stage 1, for a swap.
  logic [7:0] lanes_q;
  logic [3:0] lane_bit_q;

  always_ff @(posedge run_clk) {lanes_q, lane_bit_q} <= {lanes, instruction.lane_bit};

  always_comb begin
    partners = sources;
    for (int b = 0; b < $clog2(Lanes); b++) begin
      if (lane_bit_q == 4'(b)) begin
        for (int i = 0; i < Lanes; i++) begin
          if (8'(i ^ 1 << b) < lanes_q) partners[32*i+:32] = sources[32*(i^1<<b)+:32];
        end
      end
    end
  end

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    lane u_lane (
      .clk_i        (run_clk),
      .works_i      (lanes > 8'(i)),
      .piece_i      (piece),
      .instruction_i(instruction_bits),
      .a_o          (sources[32*i+:32]),
      .partner_i    (partners[32*i+:32]),
      .data_o       (data[32*i+:32]),
      .read_i       (read[32*i+:32])
    );
  end

  assign operations_o = runs_o && 32'(instruction.op) != isa_pkg::OpNone ? lanes : '0;
  assign read_bytes_o = request_o && !write_o ? wanted_bytes : '0;
  assign write_bytes_o = write_o ? wanted_bytes : '0;

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (take_i) a_takes_words_only_when_idle : assert (!busy_o && !stall_i);
    if (!busy_o) a_ends_with_no_piece_in_flight : assert (lanes == '0);
  end
`endif

endmodule
