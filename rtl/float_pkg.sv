// The two halves of a fused multiply-add: an exact product, and an fp32 sum that is rounded once,
// to nearest even. Subnormals, infinities and signed zeros are as in IEEE 754.
package float_pkg;

  localparam logic [9:0] Bias = 10'd512;
  localparam logic [9:0] Fp32Rebias = Bias - 10'd127;
  localparam logic [9:0] Fp16Rebias = Bias - 10'd15;
  localparam logic [31:0] QuietNan = 32'h7fc0_0000;
  localparam logic [30:0] Infinity = 31'h7f80_0000;
  // verilator lint_off UNUSEDPARAM
  localparam logic [31:0] One = 32'h3f80_0000;  // the array has no use for it
  // verilator lint_on UNUSEDPARAM

  // Holds any operand and any product exactly: {nan, infinite, sign, magnitude}. A magnitude is a
  // 10-bit exponent and a 48-bit significand, and means significand / 2^47 * 2^(exponent - Bias).
  // These are not structs because Yosys cannot select a member inside a function.
  typedef logic [60:0] exact_t;
  typedef logic [57:0] magnitude_t;

  // A significand in the adder, with a carry bit above it and three rounding bits below.
  typedef logic [51:0] window_t;

  function automatic logic [5:0] leading_zeros(window_t value);
    window_t rest;
    logic empty;
    rest = value;
    leading_zeros = '0;
    for (int i = 5; i >= 0; i--) begin
      empty = (rest >> (52 - 2 ** i)) == '0;
      rest = empty ? rest << 2 ** i : rest;
      leading_zeros = {leading_zeros[4:0], empty};
    end
  endfunction

  // The lowest bit of the result tells whether any one was shifted out.
  function automatic window_t shift_right_sticky(window_t value, logic [9:0] distance);
    logic sticky;
    sticky = (value & ~({52{1'b1}} << distance)) != '0;
    shift_right_sticky = (value >> distance) | {51'b0, sticky};
  endfunction

  // Moves the leading one to the top, so that magnitudes compare as integers.
  function automatic magnitude_t normalized(logic [9:0] exponent, logic [47:0] significand);
    logic [5:0] zeros;
    zeros = leading_zeros({significand, 4'b0});
    normalized = significand == '0 ? '0 : {exponent - 10'(zeros), significand << zeros};
  endfunction

  function automatic exact_t unpack(int unsigned format, logic [31:0] bits);
    logic half, sign, top_binade;
    logic [7:0] field;
    logic [22:0] fraction;
    half = format == array_pkg::Fp16;
    if (half) {sign, field, fraction} = {bits[15], 3'b0, bits[14:0], 13'b0};
    else if (format == array_pkg::Bf16) {sign, field, fraction} = {bits[15:0], 16'b0};
    else {sign, field, fraction} = bits;
    top_binade = field == (half ? 8'h1f : 8'hff);
    unpack = {
      top_binade && fraction != '0,
      top_binade && fraction == '0,
      sign,
      (field == '0 ? 10'd1 : 10'(field)) + (half ? Fp16Rebias : Fp32Rebias),
      {field != '0, fraction, 24'b0}
    };
  endfunction

  function automatic exact_t multiply(int unsigned format, logic [31:0] a_bits,
                                      logic [31:0] b_bits);
    /* verilator no_inline_task */  // one copy for all rows keeps the build short
    exact_t a_exact, b_exact;
    logic a_nan, a_infinite, a_sign, b_nan, b_infinite, b_sign;
    logic [9:0] a_exponent, b_exponent;
    logic [47:0] a, b;
    a_exact = unpack(format, a_bits);
    b_exact = unpack(format, b_bits);
    {a_nan, a_infinite, a_sign, a_exponent, a} = a_exact;
    {b_nan, b_infinite, b_sign, b_exponent, b} = b_exact;
    multiply = {
      a_nan || b_nan || (a_infinite && b == '0) || (b_infinite && a == '0),
      a_infinite || b_infinite,
      a_sign ^ b_sign,
      normalized(a_exponent + b_exponent - Bias + 10'd1, (a >> 24) * (b >> 24))
    };
  endfunction

  // The fp32 magnitude nearest to value / 2^51 * 2^(exponent - Bias), whose top bit is set.
  function automatic logic [30:0] rounded(logic [9:0] exponent, window_t value);
    logic normal, round_up;
    logic [7:0] field;
    window_t kept;
    kept = shift_right_sticky(value, exponent > Fp32Rebias ? '0 : Fp32Rebias + 10'd1 - exponent);
    normal = kept[51];
    field = normal ? 8'(exponent - Fp32Rebias) : '0;
    round_up = kept[27] && (kept[28] || kept[26:0] != '0);
    // A carry out of the fraction steps to the next binade, or to infinity.
    rounded = exponent >= Fp32Rebias + 10'd255 ? Infinity : {field, kept[50:28]} + 31'(round_up);
  endfunction

  function automatic logic [31:0] add(exact_t product, logic [31:0] sum_bits);
    /* verilator no_inline_task */
    exact_t sum;
    logic p_nan, p_infinite, p_sign, s_nan, s_infinite, s_sign, sign, subtract;
    magnitude_t p, s;
    logic [9:0] exponent, smaller_exponent;
    logic [47:0] larger, smaller;
    window_t aligned, total;
    logic [5:0] zeros;

    sum = unpack(array_pkg::Fp32, sum_bits);
    {p_nan, p_infinite, p_sign, p} = product;
    {s_nan, s_infinite, s_sign, s} = sum;
    s = normalized(s[57:48], s[47:0]);
    sign = p > s ? p_sign : s_sign;
    {exponent, larger} = p > s ? p : s;
    {smaller_exponent, smaller} = p > s ? s : p;

    subtract = p_sign != s_sign;
    aligned = shift_right_sticky({1'b0, smaller, 3'b0}, exponent - smaller_exponent);
    total = {1'b0, larger, 3'b0} + (subtract ? -aligned : aligned);
    zeros = leading_zeros(total);

    if (p_nan || s_nan || (p_infinite && s_infinite && subtract)) add = QuietNan;
    else if (p_infinite || s_infinite) add = {p_infinite ? p_sign : s_sign, Infinity};
    else if (total == '0) add = {p_sign && s_sign, 31'b0};
    else add = {sign, rounded(exponent + 10'd1 - 10'(zeros), total << zeros)};
  endfunction

endpackage
