// Tells whether a word of the queue is bad, in itself or after those that came before it.
module word_check #(
  parameter int unsigned Format = array_pkg::Int16
) (
  input  logic                         clk_i,
  input  logic                         clear_i,  // a program starts, with no kernel
  input  logic                         queued_i,
  input  logic                         last_i,   // of its queue
  input  logic [isa_pkg::MoveBits-1:0] word_i,
  input  logic                         bad_move_i,  // if it were a move
  output logic                         bad_o
);

  localparam int unsigned StreamBits = isa_pkg::StreamBits;
  localparam int unsigned InstructionBits = isa_pkg::InstructionBits;
  localparam int unsigned MoreStreams = isa_pkg::Streams - isa_pkg::FirstStreams;
  localparam logic [3:0] LastSource = vector_pkg::One;

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::vector_word_t command;
  isa_pkg::streams_word_t more;
  isa_pkg::kernel_word_t kernel;
  isa_pkg::stream_t stream;
  isa_pkg::instruction_t instruction;
  // verilator lint_on UNUSEDSIGNAL
  logic [MoreStreams*StreamBits-1:0] streams;
  logic [isa_pkg::WordInstructions*InstructionBits-1:0] instructions;
  logic [9:0] length;
  logic [7:0] kernel_length_q;
  logic is_command, is_more, is_kernel, after_more_q, bad_format, bad_instruction;
  logic [MoreStreams-1:0] unsuited, more_unsuited_q;  // which matters if the command has them
  logic [isa_pkg::Streams-1:0] all_unsuited;

  assign command = word_i;
  assign more = word_i[isa_pkg::StreamsWordBits-1:0];
  assign kernel = word_i[isa_pkg::KernelWordBits-1:0];
  assign is_command = command.tag == 8'(isa_pkg::VectorWordTag);
  assign is_more = more.tag == 8'(isa_pkg::StreamsWordTag);
  assign is_kernel = kernel.tag == 8'(isa_pkg::KernelWordTag);
  assign length = 10'(command.opening) + 10'(command.body) + 10'(command.closing);
  assign all_unsuited = {more_unsuited_q, unsuited[isa_pkg::FirstStreams-1:0]};

  always_comb begin
    {unsuited, bad_format, bad_instruction} = '0;
    streams = '0;
    stream = '0;
    instructions = '0;
    instruction = '0;
    if (queued_i) begin  // spares a simulator the loops
      streams = is_more ? more.stream_items : (MoreStreams * StreamBits)'(command.stream_items);
      for (int s = 0; s < MoreStreams; s++) begin
        stream = streams[s*StreamBits+:StreamBits];
        bad_format |= stream.format > output_pkg::Fp32;
        unsuited[s] = !vector_pkg::suits(Format, stream.format, 2'(stream.address));
      end
      instructions = kernel.instruction_items;
      for (int i = 0; i < isa_pkg::WordInstructions; i++) begin
        instruction = instructions[i*InstructionBits+:InstructionBits];
        bad_instruction |= 32'(instruction.op) > isa_pkg::OpSwap || instruction.a > LastSource ||
            instruction.b > LastSource || instruction.c > LastSource ||
            32'(instruction.stream) >= isa_pkg::Streams;
      end
    end
  end

  always_comb begin
    if (is_command) begin
      bad_o = bad_format || (all_unsuited & ~({isa_pkg::Streams{1'b1}} << command.streams)) != '0 ||
          after_more_q != (32'(command.streams) > isa_pkg::FirstStreams) ||
          length == '0 || length > 10'(kernel_length_q) || command.width == '0 ||
          command.outer_0 == '0 || command.outer_1 == '0 || command.outer_2 == '0 ||
          command.inner_0 == '0 || command.inner_1 == '0 || command.inner_2 == '0;
    end else if (after_more_q) begin
      bad_o = 1'b1;
    end else if (is_more) begin
      bad_o = bad_format || last_i;
    end else if (is_kernel) begin
      bad_o = bad_instruction || kernel.count == '0 ||
          32'(kernel.count) > isa_pkg::WordInstructions ||
          8'({kernel.index, 3'b0}) > kernel_length_q;
    end else begin
      bad_o = bad_move_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {after_more_q, kernel_length_q} <= '0;
    end else if (queued_i) begin
      {after_more_q, more_unsuited_q} <= {is_more, unsuited};
      if (is_kernel) kernel_length_q <= 8'({kernel.index, 3'b0}) + 8'(kernel.count);
    end
  end

endmodule
