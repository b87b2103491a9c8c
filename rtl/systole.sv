// The whole accelerator; see docs/rtl.md. This level only wires. No output follows an input within
// a cycle.
module systole #(
  parameter  int unsigned Rows         = 4,
  parameter  int unsigned Cols         = 4,
  parameter  int unsigned Dataflow     = 0,  // ws, os, is
  parameter  int unsigned Format       = array_pkg::Int16,
  parameter  int unsigned MacLatency   = 1,
  parameter  int unsigned Overlap      = 1,
  parameter  int unsigned RowWords     = 5,  // Q of docs/timing.md
  parameter  int unsigned Banks        = 2,
  parameter  int unsigned TwoPortBanks = 1,
  parameter  int unsigned BankRows     = 16,
  parameter  int unsigned BusBytes     = 4,  // W
  parameter  int unsigned OutputLanes  = 4,  // V
  parameter  int unsigned VectorLanes  = OutputLanes,  // at most as many
  localparam int unsigned PortBytes    = BusBytes > 4 * OutputLanes ? BusBytes : 4 * OutputLanes
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,
  output logic                   interrupt_o,

  // The registers: an AXI4-Lite slave.
  input  logic                   host_awvalid_i,
  output logic                   host_awready_o,
  input  logic [7:0]             host_awaddr_i,
  input  logic                   host_wvalid_i,
  output logic                   host_wready_o,
  input  logic [31:0]            host_wdata_i,
  input  logic [3:0]             host_wstrb_i,
  output logic                   host_bvalid_o,
  input  logic                   host_bready_i,
  output logic [1:0]             host_bresp_o,
  input  logic                   host_arvalid_i,
  output logic                   host_arready_o,
  input  logic [7:0]             host_araddr_i,
  output logic                   host_rvalid_o,
  input  logic                   host_rready_i,
  output logic [31:0]            host_rdata_o,
  output logic [1:0]             host_rresp_o,

  // DRAM: an AXI4 master with one ID.
  output logic                   arvalid_o,
  input  logic                   arready_i,
  output logic [47:0]            araddr_o,
  output logic [7:0]             arlen_o,
  output logic [2:0]             arsize_o,
  output logic [1:0]             arburst_o,
  output logic [2:0]             arprot_o,
  output logic [7:0]             aruser_o,
  input  logic                   rvalid_i,
  output logic                   rready_o,
  input  logic [8*BusBytes-1:0]  rdata_i,
  input  logic [1:0]             rresp_i,
  input  logic                   rlast_i,
  output logic                   awvalid_o,
  input  logic                   awready_i,
  output logic [47:0]            awaddr_o,
  output logic [7:0]             awlen_o,
  output logic [2:0]             awsize_o,
  output logic [1:0]             awburst_o,
  output logic [2:0]             awprot_o,
  output logic [7:0]             awuser_o,
  output logic                   wvalid_o,
  input  logic                   wready_i,
  output logic [8*BusBytes-1:0]  wdata_o,
  output logic [BusBytes-1:0]    wstrb_o,
  output logic                   wlast_o,
  input  logic                   bvalid_i,
  output logic                   bready_o,
  input  logic [1:0]             bresp_i,

  // For observers only, so these may stay open.
  output logic                   trace_step_o,      // a step starts
  output logic                   trace_end_o,       // the last has ended
  output logic                   trace_dma_idle_o,  // the last fetch or move has ended
  output logic                   trace_take_o,      // the queue's next word starts
  output logic                   trace_array_busy_o,
  output logic                   trace_vector_busy_o,
  output logic [17*64-1:0]       trace_counters_o,
  output logic                   trace_access_o,    // to the scratchpad, not the array's
  output logic                   trace_write_o,
  output logic [31:0]            trace_address_o,
  output logic [9:0]             trace_bytes_o,
  output logic [8*PortBytes-1:0] trace_data_o,
  output logic [Cols-1:0]        trace_sum_written_o,
  output logic [Cols*32-1:0]     trace_sum_address_o,
  output logic [Cols*32-1:0]     trace_sum_data_o
);

  localparam int unsigned FetchBytes = BusBytes < 32 ? BusBytes : 32;
  localparam logic [1:0] Incr = 2'b01, Okay = 2'b00;

  logic start, busy, ends, step_start, array_busy, push, bad_compute;
  logic dma_start, stop, dma_busy, bus_error, fetch, fetched, access, load, store, store_ready;
  logic [3:0] fault, array_fault, sharing;
  logic [47:0] program_address;
  logic [15:0] program_bytes;
  logic [31:0] step, address, sums_address, read_address;
  logic [9:0] bytes, read_bytes;
  logic [7:0] sums, finished, biased, saturated;
  logic [8*BusBytes-1:0] data, outputs;
  logic [32*OutputLanes-1:0] read_data;
  logic vector_take, vector_busy, vector_runs, bad_instruction, vector_access, vector_write;
  logic port_access, port_write;
  logic [31:0] vector_address, port_address;
  logic [9:0] vector_bytes, vector_read_bytes, vector_write_bytes, port_bytes;
  logic [7:0] operations;
  logic [32*VectorLanes-1:0] vector_data;
  logic [8*PortBytes-1:0] port_data;
  logic [isa_pkg::MoveBits-1:0] move, word;
  logic [isa_pkg::ComputeBits-1:0] compute;
  logic [8*64-1:0] core_counters;

  assign {host_bresp_o, host_rresp_o} = {Okay, Okay};
  assign {arburst_o, awburst_o, rready_o, bready_o} = {Incr, Incr, 2'b11};
  assign {awaddr_o, awlen_o, awsize_o} = {araddr_o, arlen_o, arsize_o};
  assign {awprot_o, awuser_o} = {arprot_o, aruser_o};
  assign {trace_step_o, trace_end_o, trace_array_busy_o} = {step_start, ends, array_busy};
  assign {trace_access_o, trace_write_o, trace_address_o, trace_bytes_o} =
      {port_access, port_write, port_address, port_bytes};
  assign trace_data_o = port_data;
  assign trace_vector_busy_o = vector_busy;

  registers #(
    .Counters(17)
  ) u_registers (
    .clk_i,
    .rst_ni,
    .awvalid_i        (host_awvalid_i),
    .awready_o        (host_awready_o),
    .awaddr_i         (host_awaddr_i),
    .wvalid_i         (host_wvalid_i),
    .wready_o         (host_wready_o),
    .wdata_i          (host_wdata_i),
    .wstrb_i          (host_wstrb_i),
    .bvalid_o         (host_bvalid_o),
    .bready_i         (host_bready_i),
    .arvalid_i        (host_arvalid_i),
    .arready_o        (host_arready_o),
    .araddr_i         (host_araddr_i),
    .rvalid_o         (host_rvalid_o),
    .rready_i         (host_rready_i),
    .rdata_o          (host_rdata_o),
    .interrupt_o,
    .start_o          (start),
    .program_address_o(program_address),
    .program_bytes_o  (program_bytes),
    .busy_i           (busy),
    .ends_i           (ends),
    .fault_i          (fault),
    .step_i           (step),
    .counters_i       (trace_counters_o)
  );

  counters u_counters (
    .clk_i,
    .rst_ni,
    .clear_i             (start),
    .busy_i              (busy),
    .ends_i              (ends),
    .load_i              (load),
    .load_bytes_i        (bytes[7:0]),
    .finished_i          (finished),
    .biased_i            (biased),
    .saturated_i         (saturated),
    .vector_runs_i       (vector_runs),
    .operations_i        (operations),
    .vector_read_bytes_i (vector_read_bytes),
    .vector_write_bytes_i(vector_write_bytes),
    .core_counters_i     (core_counters),
    .counters_o          (trace_counters_o)
  );

  sequencer #(
    .Format   (Format),
    .BeatBytes(FetchBytes)
  ) u_sequencer (
    .clk_i,
    .rst_ni,
    .start_i          (start),
    .program_address_i(program_address),
    .program_bytes_i  (program_bytes),
    .busy_o           (busy),
    .ends_o           (ends),
    .step_o           (step),
    .fault_o          (fault),
    .dma_start_o      (dma_start),
    .move_o           (move),
    .fetch_o          (fetch),
    .stop_o           (stop),
    .dma_busy_i       (dma_busy),
    .bus_error_i      (bus_error),
    .fetched_i        (fetched),
    .fetched_data_i   (data[8*FetchBytes-1:0]),
    .between_moves_o  (trace_dma_idle_o),
    .takes_o          (trace_take_o),
    .vector_take_o    (vector_take),
    .word_o           (word),
    .vector_busy_i    (vector_busy),
    .bad_instruction_i(bad_instruction),
    .push_o           (push),
    .compute_o        (compute),
    .bad_compute_i    (bad_compute),
    .step_start_o     (step_start),
    .sharing_o        (sharing),
    .array_busy_i     (array_busy),
    .array_fault_i    (array_fault)
  );

  dma #(
    .BusBytes   (BusBytes),
    .OutputLanes(OutputLanes)
  ) u_dma (
    .clk_i,
    .rst_ni,
    .start_i       (dma_start),
    .move_i        (move),
    .fetch_i       (fetch),
    .stop_i        (stop),
    .busy_o        (dma_busy),
    .error_o       (bus_error),
    .access_o      (access),
    .load_o        (load),
    .fetched_o     (fetched),
    .address_o     (address),
    .bytes_o       (bytes),
    .data_o        (data),
    .store_o       (store),
    .store_ready_i (store_ready),
    .sums_address_o(sums_address),
    .sums_o        (sums),
    .read_address_i(read_address),
    .read_bytes_i  (read_bytes),
    .outputs_i     (outputs),
    .arvalid_o,
    .arready_i,
    .awvalid_o,
    .awready_i,
    .axaddr_o      (araddr_o),
    .axlen_o       (arlen_o),
    .axsize_o      (arsize_o),
    .axprot_o      (arprot_o),
    .axuser_o      (aruser_o),
    .rvalid_i,
    .rdata_i,
    .rresp_i,
    .rlast_i,
    .wvalid_o,
    .wready_i,
    .wdata_o,
    .wstrb_o,
    .wlast_o,
    .bvalid_i,
    .bresp_i
  );

  output_stage #(
    .Format  (Format),
    .Lanes   (OutputLanes),
    .BusBytes(BusBytes)
  ) u_output_stage (
    .clk_i,
    .rst_ni,
    .start_i       (dma_start),
    .move_i        (move),
    .piece_i       (store),
    .ready_o       (store_ready),
    .address_i     (sums_address),
    .sums_i        (sums),
    .outputs_o     (outputs),
    .read_address_o(read_address),
    .read_bytes_o  (read_bytes),
    .rdata_i       (read_data),
    .finished_o    (finished),
    .biased_o      (biased),
    .saturated_o   (saturated)
  );

  vector_unit #(
    .Format(Format),
    .Lanes (VectorLanes)
  ) u_vector_unit (
    .clk_i,
    .rst_ni,
    .take_i       (vector_take),
    .word_i       (word),
    .stop_i       (stop),
    .busy_o       (vector_busy),
    .bad_o        (bad_instruction),
    .stall_i      (access),
    .request_o    (vector_access),
    .write_o      (vector_write),
    .address_o    (vector_address),
    .bytes_o      (vector_bytes),
    .wdata_o      (vector_data),
    .rdata_i      (read_data[32*VectorLanes-1:0]),
    .runs_o       (vector_runs),
    .operations_o (operations),
    .read_bytes_o (vector_read_bytes),
    .write_bytes_o(vector_write_bytes)
  );

  port_share #(
    .BusBytes (BusBytes),
    .Lanes    (VectorLanes),
    .PortBytes(PortBytes)
  ) u_port_share (
    .clk_i,
    .dma_request_i   (access),
    .dma_write_i     (load),
    .dma_address_i   (address),
    .dma_bytes_i     (bytes),
    .dma_data_i      (data),
    .vector_request_i(vector_access),
    .vector_write_i  (vector_write),
    .vector_address_i(vector_address),
    .vector_bytes_i  (vector_bytes),
    .vector_data_i   (vector_data),
    .request_o       (port_access),
    .write_o         (port_write),
    .address_o       (port_address),
    .bytes_o         (port_bytes),
    .data_o          (port_data)
  );

  core #(
    .Rows        (Rows),
    .Cols        (Cols),
    .Dataflow    (Dataflow),
    .Format      (Format),
    .MacLatency  (MacLatency),
    .Overlap     (Overlap != 0),
    .RowWords    (RowWords),
    .Banks       (Banks),
    .TwoPortBanks(TwoPortBanks),
    .BankRows    (BankRows),
    .PortBytes   (PortBytes),
    .OutputLanes (OutputLanes)
  ) u_core (
    .clk_i,
    .rst_ni,
    .clear_i            (start),
    .push_i             (push),
    .compute_i          (compute),
    .compute_bad_o      (bad_compute),
    .start_i            (step_start),
    .sharing_i          (sharing),
    .busy_o             (array_busy),
    .dma_req_i          (port_access),
    .dma_write_i        (port_write),
    .dma_address_i      (port_address),
    .dma_bytes_i        (port_bytes[(OutputLanes < 64 ? 7 : 8):0]),
    .dma_wdata_i        (port_data),
    .dma_rdata_o        (read_data),
    .fault_o            (array_fault),
    .compute_cycles_o   (core_counters[0*64+:64]),
    .fill_drain_cycles_o(core_counters[1*64+:64]),
    .conflict_cycles_o  (core_counters[2*64+:64]),
    .passes_o           (core_counters[3*64+:64]),
    .issued_macs_o      (core_counters[4*64+:64]),
    .input_reads_o      (core_counters[5*64+:64]),
    .weight_reads_o     (core_counters[6*64+:64]),
    .sums_retired_o     (core_counters[7*64+:64]),
    .sum_written_o      (trace_sum_written_o),
    .sum_address_o      (trace_sum_address_o),
    .sum_data_o         (trace_sum_data_o)
  );

endmodule
