// Makes an instruction's access of the scratchpad, in step with the lanes. Reads and writes use the
// port in the same stage, so they never meet, and they keep their order:
//   0 finds the address   1 uses the port   2 centres what was read   3 turns that into fp32
module stream_port #(
  parameter int unsigned Format = array_pkg::Int16,
  parameter int unsigned Lanes  = 1
) (
  input  logic                           clk_i,
  input  logic                           run_clk_i,  // has an edge for each cycle of `runs_i`
  input  logic                           rst_ni,
  input  logic                           runs_i,
  input  logic                           stop_i,

  input  logic [7:0]                     lanes_i,  // stage 0
  input  logic [1:0]                     access_i,
  input  logic [isa_pkg::StreamBits-1:0] stream_i,
  input  logic [31:0]                    offset_i,
  input  logic [32*Lanes-1:0]            data_i,   // stage 1
  output logic [32*Lanes-1:0]            read_o,   // stage 3

  // The scratchpad is accessed in whole words.
  output logic                           request_o,
  output logic                           write_o,
  output logic [31:0]                    address_o,
  output logic [9:0]                     bytes_o,
  output logic [9:0]                     wanted_bytes_o,
  output logic [32*Lanes-1:0]            wdata_o,
  input  logic [32*Lanes-1:0]            rdata_i
);

  localparam int unsigned Width = array_pkg::operand_width(Format);
  localparam logic [2:0] Operand = vector_pkg::operand_format(Format);
  localparam bit IntegerOperands = Operand < output_pkg::Int32;

  // What the later stages must know of an access.
  typedef struct packed {
    logic       reads;
    logic       writes;
    logic       narrow;  // it has the array's format, and that is less than a word
    logic       integers;
    logic       broadcast;
    logic [1:0] skipped;  // bytes of the first word
    logic [7:0] zero_point;
    logic [4:0] shift;
    logic       toward_zero;
  } access_t;

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::stream_t stream;
  access_t found, asking_q, centring_q, converting_q;
  // verilator lint_on UNUSEDSIGNAL
  logic [1:0] size_log;
  logic [37:0] address;
  logic [9:0] bytes;

  assign stream = stream_i;
  assign size_log = output_pkg::size_log(stream.format);
  assign address = 38'(stream.address) + ({{6{offset_i[31]}}, offset_i} << size_log);
  assign bytes = (stream.broadcast ? 10'd1 : 10'(lanes_i)) << size_log;
  assign found = {
    lanes_i != '0 && vector_pkg::reads(access_i),
    lanes_i != '0 && 32'(access_i) == isa_pkg::AccessWrite,
    Width < 32 && stream.format == Operand,
    stream.format <= output_pkg::Int32,
    stream.broadcast,
    address[1:0],
    stream.zero_point,
    stream.shift,
    stream.toward_zero
  };

  always_ff @(posedge run_clk_i or negedge rst_ni) begin
    if (!rst_ni) asking_q <= '0;
    else asking_q <= stop_i ? '0 : found;
  end

  always_ff @(posedge run_clk_i) begin
    address_o      <= output_pkg::port_address(address & ~38'd3);
    bytes_o        <= (10'(address[1:0]) + bytes + 10'd3) & ~10'd3;
    wanted_bytes_o <= bytes;
    centring_q     <= asking_q;
    converting_q   <= centring_q;
  end

  assign request_o = runs_i && !stop_i && (asking_q.reads || asking_q.writes);
  assign write_o = request_o && asking_q.writes;

  always_comb begin
    wdata_o = data_i;
    if (asking_q.writes && asking_q.integers) begin
      for (int i = 0; i < Lanes; i++) begin
        wdata_o[32*i+:32] =
            lane_pkg::to_integer(1'b0, data_i[32*i+:32]) + 32'(signed'(asking_q.zero_point));
      end
    end
  end

  // A read's data come in the next cycle, and must be held if the unit then stands still.
  logic arriving_q;
  logic [32*Lanes-1:0] held_q, words, elements, addends_q, centred_q;

  always_ff @(posedge clk_i) begin
    arriving_q <= request_o;
    if (arriving_q) held_q <= rdata_i;
  end

  always_comb begin
    words = '0;
    elements = '0;
    if (centring_q.reads && runs_i) begin  // spares a simulator the loop
      words = arriving_q ? rdata_i : held_q;
      elements = words;
      if (centring_q.narrow) begin
        words = words >> {centring_q.skipped, 3'b0};
        for (int i = 0; i < Lanes; i++) elements[32*i+:32] = 32'(signed'(words[Width*i+:Width]));
      end
      if (centring_q.broadcast) elements = {Lanes{elements[31:0]}};
    end
  end

  always_ff @(posedge run_clk_i) begin
    addends_q <= data_i;
    centred_q <= elements;
    if (centring_q.reads && centring_q.integers) begin
      for (int i = 0; i < Lanes; i++) begin
        centred_q[32*i+:32] <= output_pkg::shifted(
            elements[32*i+:32] + addends_q[32*i+:32] - 32'(signed'(centring_q.zero_point)),
            centring_q.shift, centring_q.toward_zero);
      end
    end
  end

  always_comb begin
    read_o = centred_q;
    if (converting_q.reads) begin
      for (int i = 0; i < Lanes; i++) begin
        if (converting_q.integers) read_o[32*i+:32] = lane_pkg::from_integer(centred_q[32*i+:32]);
        else if (converting_q.narrow && !IntegerOperands) begin
          if (Format == array_pkg::Bf16) read_o[32*i+:32] = {centred_q[32*i+:16], 16'b0};
          else read_o[32*i+:32] = lane_pkg::from_fp16(centred_q[32*i+:16]);
        end
      end
    end
  end

endmodule
