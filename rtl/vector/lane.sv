// A lane of the vector unit, with the registers of all pieces in flight. An instruction takes four
// stages, which is how long the pieces take to come round, so nothing needs a bypass:
//   0 reads the registers   1 multiplies, or does any other operation   2 adds   3 writes them
module lane (
  input  logic                                clk_i,

  input  logic                                works_i,  // in stage 0, on this piece
  input  logic [1:0]                          piece_i,  // counts up in every cycle
  input  logic [isa_pkg::InstructionBits-1:0] instruction_i,

  output logic [31:0]                         a_o,        // stage 1
  input  logic [31:0]                         partner_i,  // the `a_o` that a swap takes
  output logic [31:0]                         data_o,     // to write, or to add to what is read

  input  logic [31:0]                         read_i      // stage 3
);

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::instruction_t instruction;
  // verilator lint_on UNUSEDSIGNAL
  (* mem2reg *) logic [31:0] registers_q[isa_pkg::PiecesInFlight*isa_pkg::Registers];
  logic [31:0] b_q, c_q, carried_q, result_q;
  float_pkg::exact_t product_q;
  logic [3:0] op_q;
  logic fused_q, operates, reads;
  logic [1:0] last_piece;
  logic [3*4-1:0] targets_q, datas_q;  // {it is written, the register} in stages 3 to 1

  function automatic logic [31:0] source(logic [3:0] index, logic negate, logic [31:0] register,
                                         logic [31:0] first, logic [31:0] second);
    case (index)
      vector_pkg::FirstConstant: source = first;
      vector_pkg::SecondConstant: source = second;
      vector_pkg::Zero: source = '0;
      vector_pkg::One: source = float_pkg::One;
      default: source = register;
    endcase
    source = source ^ {negate, 31'b0};
  endfunction

  assign instruction = instruction_i;
  assign operates = works_i && 32'(instruction.op) != isa_pkg::OpNone;
  assign reads = works_i && vector_pkg::reads(instruction.access);
  assign last_piece = piece_i + 2'd1;

  always_ff @(posedge clk_i) begin
    op_q      <= operates ? instruction.op : 4'(isa_pkg::OpNone);
    fused_q   <= 32'(op_q) == isa_pkg::OpMultiplyAdd;
    targets_q <= {targets_q[7:0], operates, instruction.target};
    datas_q   <= {datas_q[7:0], reads, instruction.data};

    if (operates) begin
      a_o <= source(instruction.a, instruction.negate_a, registers_q[{piece_i, 3'(instruction.a)}],
                    instruction.first_constant, instruction.second_constant);
      b_q <= source(instruction.b, instruction.negate_b, registers_q[{piece_i, 3'(instruction.b)}],
                    instruction.first_constant, instruction.second_constant);
      c_q <= source(instruction.c, instruction.negate_c, registers_q[{piece_i, 3'(instruction.c)}],
                    instruction.first_constant, instruction.second_constant);
    end
    case (32'(instruction.access))
      isa_pkg::AccessWrite:
      data_o <= lane_pkg::clamped(registers_q[{piece_i, instruction.data}],
                                  instruction.first_constant, instruction.second_constant);
      isa_pkg::AccessReadPlus: data_o <= registers_q[{piece_i, instruction.addend}];
      default: data_o <= '0;
    endcase

    if (32'(op_q) == isa_pkg::OpMultiplyAdd) begin
      product_q <= float_pkg::multiply(array_pkg::Fp32, a_o, b_q);
      carried_q <= c_q;
    end else if (32'(op_q) != isa_pkg::OpNone) begin
      carried_q <= lane_pkg::operate(op_q, 32'(op_q) == isa_pkg::OpSwap ? partner_i : a_o, b_q,
                                     c_q);
    end

    if (fused_q) result_q <= float_pkg::add(product_q, carried_q);
    else result_q <= carried_q;

    if (datas_q[11]) registers_q[{last_piece, datas_q[10:8]}] <= read_i;
    if (targets_q[11]) registers_q[{last_piece, targets_q[10:8]}] <= result_q;
  end

endmodule
