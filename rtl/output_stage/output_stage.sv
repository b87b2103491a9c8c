// Turns sums into outputs on their way to DRAM. A piece is read in the cycle in which it is taken,
// gets its bias in the next, and is finished and packed in the third.
module output_stage #(
  parameter int unsigned Format   = array_pkg::Int16,
  parameter int unsigned Lanes    = 1,
  parameter int unsigned BusBytes = 4
) (
  input  logic                         clk_i,
  input  logic                         rst_ni,
  input  logic                         start_i,
  input  logic [isa_pkg::MoveBits-1:0] move_i,

  input  logic                         piece_i,
  output logic                         ready_o,
  input  logic [31:0]                  address_i,
  input  logic [7:0]                   sums_i,
  output logic [8*BusBytes-1:0]        outputs_o,  // the first is lowest; zeros follow the last

  // The scratchpad is read in each cycle of `piece_i`.
  output logic [31:0]                  read_address_o,
  output logic [9:0]                   read_bytes_o,
  input  logic [32*Lanes-1:0]          rdata_i,

  // Of the outputs in this cycle: all, those with a bias, and those too large for their format.
  output logic [7:0]                   finished_o,
  output logic [7:0]                   biased_o,
  output logic [7:0]                   saturated_o
);

  localparam bit Integer = Format == array_pkg::Int8 || Format == array_pkg::Int16;
  localparam int unsigned BusyLanes = Lanes < BusBytes ? Lanes : BusBytes;

  // verilator lint_off UNUSEDSIGNAL
  isa_pkg::move_t move;
  logic [32*Lanes-1:0] bias;
  // verilator lint_on UNUSEDSIGNAL
  logic has_bias, reads_bias;
  logic [31:0] bias_address;
  logic [7:0] bias_values, adding_q;
  logic [32*BusyLanes-1:0] sums_q;

  assign move = move_i;
  assign has_bias = move.bias_count != '0;

  bias_reader #(
    .Lanes(Lanes)
  ) u_bias_reader (
    .clk_i,
    .start_i,
    .address_i(move.bias_address),
    .count_i  (move.bias_count),
    .piece_i,
    .sums_i,
    .read_o   (reads_bias),
    .address_o(bias_address),
    .values_o (bias_values),
    .rdata_i,
    .adding_i (has_bias && adding_q != '0),
    .bias_o   (bias)
  );

  assign ready_o = !reads_bias;
  assign read_address_o = reads_bias ? bias_address : address_i;
  assign read_bytes_o = {reads_bias ? bias_values : sums_i, 2'b0};
  assign biased_o = has_bias ? finished_o : '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      adding_q   <= '0;
      finished_o <= '0;
    end else begin
      adding_q   <= piece_i && ready_o ? sums_i : '0;
      finished_o <= adding_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (adding_q != '0) begin
      for (int i = 0; i < BusyLanes; i++) begin
        if (Integer) sums_q[32*i+:32] <= rdata_i[32*i+:32] + bias[32*i+:32];
        else if (!has_bias) sums_q[32*i+:32] <= rdata_i[32*i+:32];
        else begin
          sums_q[32*i+:32] <= float_pkg::add(
              float_pkg::multiply(array_pkg::Fp32, bias[32*i+:32], float_pkg::One),
              rdata_i[32*i+:32]);
        end
      end
    end
  end

  always_comb begin
    logic [32:0] result;
    // verilator lint_off UNUSEDSIGNAL
    logic [32*BusyLanes+8*BusBytes-1:0] packed_outputs;  // the bus cuts off wide outputs
    // verilator lint_on UNUSEDSIGNAL
    result = '0;
    packed_outputs = '0;
    saturated_o = '0;
    if (finished_o != '0) begin
      for (int i = 0; i < BusyLanes; i++) begin
        if (8'(i) >= finished_o) result = '0;
        else if (Integer) begin
          result = output_pkg::finish_integer(sums_q[32*i+:32], move.relu, move.shift, move.clips,
                                              move.clip, move.format, move.toward_zero);
        end else begin
          result = output_pkg::finish_float(sums_q[32*i+:32], move.relu, move.clips, move.clip,
                                            move.format, move.toward_zero);
        end
        saturated_o += 8'(result[32]);
        case (output_pkg::size_log(move.format))
          2'd0: packed_outputs[8*i+:8] = result[7:0];
          2'd1: packed_outputs[16*i+:16] = result[15:0];
          default: packed_outputs[32*i+:32] = result[31:0];
        endcase
      end
    end
    outputs_o = packed_outputs[8*BusBytes-1:0];
  end

endmodule
