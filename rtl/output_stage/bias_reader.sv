// Gives each lane of a store its bias. The first `Lanes` values are read once and kept. A longer
// bias is also read before each piece, as far as its end; lanes past that wrap to the kept values.
module bias_reader #(
  parameter int unsigned Lanes = 1
) (
  input  logic                clk_i,
  input  logic                start_i,     // of a move
  input  logic [36:0]         address_i,
  input  logic [36:0]         count_i,     // 0: no bias
  input  logic                piece_i,     // one waits; it is taken unless `read_o` is high
  input  logic [7:0]          sums_i,      // of that piece
  output logic                read_o,
  output logic [31:0]         address_o,
  output logic [7:0]          values_o,    // to read
  input  logic [32*Lanes-1:0] rdata_i,
  input  logic                adding_i,    // the cycle after a piece was taken
  output logic [32*Lanes-1:0] bias_o
);

  localparam int unsigned IndexBits = $clog2(Lanes) + 1;  // holds the sum of two lanes' numbers

  logic is_long, must_read_q, first_q, arriving_q;
  logic [36:0] phase_q, left, ahead;  // the bias of the piece's first sum, and those from it on
  logic [IndexBits-1:0] late_phase_q, late_values_q;
  logic [32*Lanes-1:0] head_q, line_q;

  function automatic logic [IndexBits-1:0] wrapped(logic [IndexBits-1:0] index,
                                                   logic [IndexBits-1:0] count);
    wrapped = index % count;
  endfunction

  assign is_long = count_i > 37'(Lanes);
  assign left = count_i - phase_q;
  assign ahead = phase_q + 37'(sums_i);
  assign read_o = piece_i && must_read_q;
  assign address_o = output_pkg::port_address(38'(address_i) + {phase_q[35:0], 2'b0});
  assign values_o = left < 37'(Lanes) ? left[7:0] : 8'(Lanes);

  always_ff @(posedge clk_i) begin
    arriving_q <= read_o;
    if (arriving_q) begin
      line_q  <= rdata_i;
      first_q <= 1'b0;
      if (first_q) head_q <= rdata_i;
    end

    if (start_i) begin
      phase_q     <= '0;
      must_read_q <= count_i != '0;
      first_q     <= 1'b1;
    end else if (read_o) begin
      must_read_q <= 1'b0;
    end else if (piece_i && count_i != '0) begin
      late_phase_q  <= IndexBits'(phase_q);
      late_values_q <= IndexBits'(values_o);
      must_read_q   <= is_long;
      if (is_long) phase_q <= ahead < count_i ? ahead : ahead - count_i;
      else phase_q <= 37'(wrapped(IndexBits'(ahead), IndexBits'(count_i)));
    end
  end

  always_comb begin
    // verilator lint_off UNUSEDSIGNAL
    logic [IndexBits-1:0] lane, index;  // one lane needs no index
    // verilator lint_on UNUSEDSIGNAL
    {bias_o, lane, index} = '0;
    if (adding_i) begin
      for (int i = 0; i < Lanes; i++) begin
        lane = IndexBits'(i);
        index = is_long ? lane - late_values_q : wrapped(late_phase_q + lane, IndexBits'(count_i));
        bias_o[32*i+:32] = is_long && lane < late_values_q ? line_q[32*i+:32]
                                                           : head_q[32*(32'(index)%Lanes)+:32];
      end
    end
  end

endmodule
