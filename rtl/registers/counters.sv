// The performance counters that `core` does not keep. All come out in the order of their registers.
module counters (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic             clear_i,
  input  logic             busy_i,
  input  logic             ends_i,
  input  logic             load_i,
  input  logic [7:0]       load_bytes_i,
  input  logic [7:0]       finished_i,
  input  logic [7:0]       biased_i,
  input  logic [7:0]       saturated_i,
  input  logic             vector_runs_i,
  input  logic [7:0]       operations_i,
  input  logic [9:0]       vector_read_bytes_i,
  input  logic [9:0]       vector_write_bytes_i,
  input  logic [8*64-1:0]  core_counters_i,
  output logic [17*64-1:0] counters_o
);

  logic [63:0] cycles_q, loaded_bytes_q, outputs_q, bias_reads_q, saturated_q;
  logic [63:0] vector_cycles_q, operations_q, read_bytes_q, write_bytes_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {cycles_q, loaded_bytes_q, outputs_q, bias_reads_q, saturated_q} <= '0;
    end else begin
      cycles_q       <= clear_i ? '0 : cycles_q + 64'(busy_i && !ends_i);
      loaded_bytes_q <= clear_i ? '0 : loaded_bytes_q + (load_i ? 64'(load_bytes_i) : '0);
      outputs_q      <= clear_i ? '0 : outputs_q + 64'(finished_i);
      bias_reads_q   <= clear_i ? '0 : bias_reads_q + 64'(biased_i);
      saturated_q    <= clear_i ? '0 : saturated_q + 64'(saturated_i);
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {vector_cycles_q, operations_q, read_bytes_q, write_bytes_q} <= '0;
    end else if (clear_i || vector_runs_i) begin
      vector_cycles_q <= clear_i ? '0 : vector_cycles_q + 64'd1;
      operations_q    <= clear_i ? '0 : operations_q + 64'(operations_i);
      read_bytes_q    <= clear_i ? '0 : read_bytes_q + 64'(vector_read_bytes_i);
      write_bytes_q   <= clear_i ? '0 : write_bytes_q + 64'(vector_write_bytes_i);
    end
  end

  assign counters_o = {
    write_bytes_q, read_bytes_q, operations_q, vector_cycles_q,
    saturated_q, bias_reads_q, outputs_q, loaded_bytes_q, core_counters_i, cycles_q
  };

endmodule
