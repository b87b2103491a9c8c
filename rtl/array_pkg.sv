// Types and constants of the array.
package array_pkg;

  // The values of the Format parameter.
  localparam int unsigned Int8 = 0;
  localparam int unsigned Int16 = 1;
  localparam int unsigned Fp16 = 2;
  localparam int unsigned Bf16 = 3;
  localparam int unsigned Fp32 = 4;

  // Integer sums wrap at this width. Floating-point ones need exactly 32.
  localparam int unsigned SumWidth = 32;

  function automatic int unsigned operand_width(int unsigned format);
    operand_width = format == Int8 ? 8 : format == Fp32 ? 32 : 16;
  endfunction

  // In the array, an int8 operand has lost its zero point, and so needs a ninth bit.
  function automatic int unsigned factor_width(int unsigned format);
    factor_width = format == Int8 ? 9 : operand_width(format);
  endfunction

endpackage
