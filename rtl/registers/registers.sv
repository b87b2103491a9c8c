// The host's view: an AXI4-Lite slave with the registers of docs/isa.md, and the interrupt. Other
// offsets read as 0, and writes to them do nothing.
module registers #(
  parameter int unsigned Counters = 1
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,

  input  logic                   awvalid_i,
  output logic                   awready_o,
  input  logic [7:0]             awaddr_i,
  input  logic                   wvalid_i,
  output logic                   wready_o,
  input  logic [31:0]            wdata_i,
  input  logic [3:0]             wstrb_i,
  output logic                   bvalid_o,
  input  logic                   bready_i,
  input  logic                   arvalid_i,
  output logic                   arready_o,
  input  logic [7:0]             araddr_i,
  output logic                   rvalid_o,
  input  logic                   rready_i,
  output logic [31:0]            rdata_o,
  output logic                   interrupt_o,

  output logic                   start_o,
  output logic [47:0]            program_address_o,
  output logic [15:0]            program_bytes_o,
  input  logic                   busy_i,
  input  logic                   ends_i,
  input  logic [3:0]             fault_i,
  input  logic [31:0]            step_i,
  input  logic [64*Counters-1:0] counters_i
);

  logic writing_q, enable_q, done_q, busy;

  function automatic logic [31:0] register_at(logic [7:0] address);
    register_at = 32'(address) & ~32'd3;
  endfunction

  assign awready_o = writing_q;
  assign wready_o = writing_q;
  assign arready_o = !rvalid_o;
  assign interrupt_o = done_q && enable_q;
  assign busy = busy_i || start_o;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {writing_q, bvalid_o, enable_q, done_q, start_o, program_address_o, program_bytes_o} <= '0;
    end else begin
      writing_q <= awvalid_i && wvalid_i && !writing_q && !bvalid_o;
      bvalid_o  <= writing_q || (bvalid_o && !bready_i);
      start_o   <= 1'b0;
      for (int i = 0; i < 4; i++) begin
        if (writing_q && wstrb_i[i]) begin
          case (register_at(awaddr_i))
            isa_pkg::RegControl:
            if (i == 0) begin
              enable_q <= wdata_i[1];
              if (wdata_i[0] && !busy) {start_o, done_q} <= 2'b10;
            end
            isa_pkg::RegStatus: if (i == 0 && wdata_i[1]) done_q <= 1'b0;
            isa_pkg::RegProgramLow: program_address_o[8*i+:8] <= wdata_i[8*i+:8];
            isa_pkg::RegProgramHigh: if (i < 2) program_address_o[32+8*(i%2)+:8] <= wdata_i[8*i+:8];
            isa_pkg::RegProgramBytes: if (i < 2) program_bytes_o[8*(i%2)+:8] <= wdata_i[8*i+:8];
            default: ;
          endcase
        end
      end
      if (ends_i) done_q <= 1'b1;
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {rvalid_o, rdata_o} <= '0;
    end else if (rvalid_o) begin
      rvalid_o <= !rready_i;
    end else if (arvalid_i) begin
      rvalid_o <= 1'b1;
      case (register_at(araddr_i))
        isa_pkg::RegId: rdata_o <= isa_pkg::IdValue;
        isa_pkg::RegControl: rdata_o <= 32'({enable_q, 1'b0});
        isa_pkg::RegStatus: rdata_o <= 32'({fault_i, 2'b0, done_q, busy});
        isa_pkg::RegStep: rdata_o <= step_i;
        isa_pkg::RegProgramLow: rdata_o <= program_address_o[31:0];
        isa_pkg::RegProgramHigh: rdata_o <= 32'(program_address_o[47:32]);
        isa_pkg::RegProgramBytes: rdata_o <= 32'(program_bytes_o);
        default: rdata_o <= '0;
      endcase
      for (int i = 0; i < 2 * Counters; i++) begin
        if (register_at(araddr_i) == isa_pkg::RegCycles + 4 * i) rdata_o <= counters_i[32*i+:32];
      end
    end
  end

endmodule
