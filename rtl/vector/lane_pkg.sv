// What a lane of the vector unit does to fp32 numbers, beside the multiply-add of float_pkg.
package lane_pkg;

  function automatic logic is_nan(logic [30:0] magnitude);
    is_nan = magnitude > float_pkg::Infinity;
  endfunction

  function automatic logic [31:0] quiet(logic [31:0] x);
    quiet = is_nan(x[30:0]) ? float_pkg::QuietNan : x;
  endfunction

  // An integer that is ordered as the number is, and the same for both zeros.
  function automatic logic signed [31:0] rank(logic [31:0] x);
    rank = x[31] ? -{1'b0, x[30:0]} : x;
  endfunction

  function automatic logic [31:0] extreme(logic greatest, logic [31:0] a, logic [31:0] b);
    if (is_nan(a[30:0]) || is_nan(b[30:0])) extreme = float_pkg::QuietNan;
    else extreme = (greatest ? rank(a) < rank(b) : rank(b) < rank(a)) ? b : a;
  endfunction

  function automatic logic [31:0] clamped(logic [31:0] x, logic [31:0] least, logic [31:0] most);
    /* verilator no_inline_task */  // one copy for all lanes keeps the build short
    clamped = extreme(1'b0, extreme(1'b1, x, least), most);
  endfunction

  // The whole number below, or else the nearest with ties to even.
  function automatic logic [31:0] whole(logic down, logic [31:0] x);
    logic [30:0] unit, fraction;
    logic away;
    if (x[30:23] < 8'd127) begin
      away = down ? x[31] && x[30:0] != '0 : x[30:0] > 31'h3f00_0000;
      whole = {x[31], away ? float_pkg::One[30:0] : 31'b0};
    end else begin
      unit = x[30:23] < 8'd150 ? 31'd1 << 5'(8'd150 - x[30:23]) : 31'd1;
      fraction = x[30:0] & (unit - 31'd1);
      away = down ? x[31] : fraction + 31'((x[30:0] & unit) != '0) > unit >> 1;
      whole = {x[31], (x[30:0] ^ fraction) + (away && fraction != '0 ? unit : 31'b0)};
    end
  endfunction

  // Rounds as `whole` does, and saturates. NaN gives 0.
  function automatic logic [31:0] to_integer(logic down, logic [31:0] x);
    /* verilator no_inline_task */
    logic [31:0] number, magnitude;
    number = whole(down, x);
    magnitude = {1'b1, number[22:0], 8'b0} >> (8'd158 - number[30:23]);
    if (is_nan(x[30:0])) to_integer = '0;
    else if (number[30:23] >= 8'd158) to_integer = {number[31], {31{!number[31]}}};
    else to_integer = number[31] ? -magnitude : magnitude;
  endfunction

  // The magnitude nearest to significand / 2^47 * 2^(exponent - Bias).
  function automatic logic [30:0] nearest(logic [9:0] exponent, logic [47:0] significand);
    float_pkg::magnitude_t normal;
    normal = float_pkg::normalized(exponent, significand);
    nearest = significand == '0 ? '0 : float_pkg::rounded(normal[57:48], {normal[47:0], 4'b0});
  endfunction

  function automatic logic [31:0] from_integer(logic [31:0] n);
    /* verilator no_inline_task */
    from_integer = {n[31], nearest(float_pkg::Bias + 10'd31, {n[31] ? -n : n, 16'b0})};
  endfunction

  function automatic logic [31:0] from_fp16(logic [15:0] half);
    /* verilator no_inline_task */
    logic nan, infinite, sign;
    float_pkg::exact_t exact;
    exact = float_pkg::unpack(array_pkg::Fp16, 32'(half));
    {nan, infinite, sign} = exact[60:58];
    if (nan || infinite) from_fp16 = {sign, 8'hff, half[9:0], 13'b0};
    else from_fp16 = {sign, nearest(exact[57:48], exact[47:0])};
  endfunction

  function automatic logic [31:0] power_of_two(logic signed [31:0] n);
    if (n > 127) power_of_two = {1'b0, float_pkg::Infinity};
    else if (n >= -126) power_of_two = {1'b0, n[7:0] + 8'd127, 23'b0};
    else power_of_two = n < -149 ? '0 : 32'd1 << 5'(n + 149);
  endfunction

  // The exponent or the mantissa of a number that is no NaN.
  function automatic logic [31:0] part(logic mantissa, logic [31:0] x);
    // verilator lint_off UNUSEDSIGNAL
    float_pkg::exact_t exact;
    float_pkg::magnitude_t normal;
    // verilator lint_on UNUSEDSIGNAL
    exact = float_pkg::unpack(array_pkg::Fp32, x);
    normal = float_pkg::normalized(exact[57:48], exact[47:0]);
    if (mantissa) part = {x[31], 8'd127, normal[46:24]};
    else if (x[30:0] == '0 || exact[59]) part = {!exact[59], float_pkg::Infinity};
    else part = from_integer(32'(normal[57:48]) - 32'(float_pkg::Bias));
  endfunction

  // Any operation but a multiply-add. For a swap, `a` is already the other lane's.
  function automatic logic [31:0] operate(logic [3:0] op, logic [31:0] a, logic [31:0] b,
                                          logic [31:0] c);
    /* verilator no_inline_task */
    logic holds;
    holds = !is_nan(a[30:0]) && !is_nan(b[30:0]) &&
        (32'(op) == isa_pkg::OpLess ? rank(a) < rank(b) : rank(a) == rank(b));
    case (32'(op))
      isa_pkg::OpMaximum, isa_pkg::OpMinimum:
      operate = extreme(32'(op) == isa_pkg::OpMaximum, a, b);
      isa_pkg::OpLess, isa_pkg::OpEqual: operate = holds ? float_pkg::One : '0;
      isa_pkg::OpSelect: operate = quiet(a[30:0] != '0 ? b : c);
      isa_pkg::OpRound, isa_pkg::OpFloor: operate = quiet(whole(32'(op) == isa_pkg::OpFloor, a));
      isa_pkg::OpPower:
      operate = is_nan(a[30:0]) ? float_pkg::QuietNan : power_of_two(to_integer(1'b1, a));
      isa_pkg::OpExponent, isa_pkg::OpMantissa:
      operate = is_nan(a[30:0]) ? float_pkg::QuietNan : part(32'(op) == isa_pkg::OpMantissa, a);
      default: operate = quiet(a);
    endcase
  endfunction

endpackage
