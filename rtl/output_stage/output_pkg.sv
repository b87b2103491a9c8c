// What a store does to one sum, after its bias. Each result is {saturated, output}, with zeros
// above a narrow output.
package output_pkg;

  localparam logic [2:0] StoreCargo = 3'd3, ZerosCargo = 3'd4, OperandCargo = 3'd5;

  // The values of a move's `format`.
  localparam logic [2:0] Int8 = 3'd0;
  localparam logic [2:0] Int16 = 3'd1;
  localparam logic [2:0] Int32 = 3'd2;
  localparam logic [2:0] Fp16 = 3'd3;
  localparam logic [2:0] Bf16 = 3'd4;
  localparam logic [2:0] Fp32 = 3'd5;
  localparam logic [2:0] Dlf16 = 3'd6;

  function automatic logic [1:0] size_log(logic [2:0] format);
    size_log = format == Int8 ? 2'd0 : format == Int32 || format == Fp32 ? 2'd2 : 2'd1;
  endfunction

  // An address that the scratchpad's port cannot hold stays past the scratchpad's end.
  function automatic logic [31:0] port_address(logic [37:0] address);
    port_address = {1'b0, address[37:30] != '0, address[29:0]};
  endfunction

  // Shifts an integer right, and rounds to nearest even or toward zero.
  function automatic logic [31:0] shifted(logic signed [31:0] value, logic [4:0] shift,
                                          logic toward_zero);
    logic [31:0] dropped, half, kept;
    logic round_up;
    dropped = value & ~(32'hffff_ffff << shift);
    half = 32'd1 << shift >> 1;
    kept = value >>> shift;
    round_up = toward_zero ? kept[31] : dropped > half || (dropped == half && kept[0]);
    shifted = kept + 32'(round_up && dropped != '0);
  endfunction

  function automatic logic [32:0] finish_integer(logic [31:0] sum, logic relu, logic [4:0] shift,
                                                 logic clips, logic [31:0] clip, logic [2:0] format,
                                                 logic toward_zero);
    logic signed [31:0] value, most;
    logic [31:0] kept;
    value = shifted(relu && sum[31] ? '0 : sum, shift, toward_zero);
    if (clips && value > signed'(clip)) value = clip;

    most = format == Int8 ? 32'h7f : format == Int16 ? 32'h7fff : 32'h7fff_ffff;
    kept = value > most ? most : value < ~most ? ~most : value;
    finish_integer = {kept != value, kept & {most[30:0], 1'b1}};
  endfunction

  // These two take a finite or infinite magnitude, and give {overflowed, magnitude}.
  function automatic logic [15:0] to_ieee_16(logic [30:0] magnitude, logic half, logic toward_zero);
    float_pkg::window_t aligned;  // the result's last place is bit 16
    logic [17:0] truncated, nearest, infinite;
    if (!half) aligned = 52'(magnitude);
    else if (magnitude[30:23] > 8'd112) aligned = 52'({magnitude - {8'd112, 23'b0}, 3'b0});
    else begin
      aligned = float_pkg::shift_right_sticky(52'({1'b1, magnitude[22:0], 3'b0}),
                                              10'd113 - 10'(magnitude[30:23]));
    end
    infinite = half ? 18'h7c00 : 18'h7f80;
    truncated = 18'(aligned >> 16);
    nearest = truncated + 18'(aligned[15] && (aligned[16] || aligned[14:0] != '0));
    if (nearest < infinite) to_ieee_16 = {1'b0, toward_zero ? truncated[14:0] : nearest[14:0]};
    else to_ieee_16 = {1'b1, infinite[14:0] - 15'(toward_zero && magnitude < float_pkg::Infinity)};
  endfunction

  // DLFloat16 has no subnormals, rounds ties away, and has one code for infinity and NaN.
  function automatic logic [15:0] to_dlf16(logic [30:0] magnitude);
    logic [17:0] code;
    code = 18'((32'(magnitude) + 32'h2000) >> 14);
    code = code < 18'hc000 ? '0 : code - 18'hc000;
    to_dlf16 = code < 18'h7fff ? code[15:0] : 16'hffff;
  endfunction

  function automatic logic [32:0] finish_float(logic [31:0] sum, logic relu, logic clips,
                                               logic [31:0] clip, logic [2:0] format,
                                               logic toward_zero);
    /* verilator no_inline_task */
    logic [31:0] value;
    logic [15:0] narrow;
    logic nan, finite;
    nan = sum[30:0] > float_pkg::Infinity;
    value = relu && sum[31] && sum[30:0] != '0 ? '0 : sum;
    if (clips && signed'(value) > signed'(clip)) value = clip;  // right for a positive clip
    if (nan) value = float_pkg::QuietNan;
    finite = value[30:0] < float_pkg::Infinity;

    if (format == Dlf16) narrow = to_dlf16(value[30:0]);
    else if (nan) narrow = format == Bf16 ? 16'h7fc0 : 16'h7e00;
    else narrow = to_ieee_16(value[30:0], format == Fp16, toward_zero);

    if (format == Fp32) finish_float = {1'b0, value};
    else finish_float = {narrow[15] && finite, 16'b0, value[31], narrow[14:0]};
  endfunction

endpackage
