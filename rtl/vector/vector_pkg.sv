// What the parts of the vector unit share.
package vector_pkg;

  // Outer ones, and as many inner. The last goes over the blocks of the width, or turns once.
  localparam int unsigned Loops = 4;

  // The sources of an instruction that are no registers.
  localparam logic [3:0] FirstConstant = 4'd8, SecondConstant = 4'd9, Zero = 4'd10, One = 4'd11;

  function automatic logic reads(logic [1:0] access);
    reads = 32'(access) == isa_pkg::AccessRead || 32'(access) == isa_pkg::AccessReadPlus;
  endfunction

  // A stream's `format` for the operands of an array.
  function automatic logic [2:0] operand_format(int unsigned array_format);
    operand_format = 3'(array_format < array_pkg::Fp16 ? array_format : array_format + 1);
  endfunction

  // Whether a stream may have this format, at an address with these lowest bits.
  function automatic logic suits(int unsigned array_format, logic [2:0] format,
                                 logic [1:0] address);
    suits = (format == output_pkg::Int32 || format == output_pkg::Fp32 ||
             format == operand_format(array_format)) &&
        (address & ~(2'b11 << output_pkg::size_log(format))) == '0;
  endfunction

endpackage
