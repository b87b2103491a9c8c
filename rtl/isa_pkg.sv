// The commands and registers; see docs/isa.md. `tests/mapper/isa/generated --update` makes
// this file from mapper/isa.
package isa_pkg;

  // verilator lint_off UNUSEDPARAM
  localparam int unsigned QueueDepth = 'h10;

  typedef struct packed {
    logic [15:0] next_bytes;
    logic [47:0] next_address;
    logic [0:0] one_port;
    logic [0:0] share_dma;
    logic [0:0] share_sums;
    logic [0:0] share_operands;
    logic [7:0] computes;
    logic [7:0] moves;
    logic [7:0] tag;
  } header_t;
  localparam int unsigned HeaderBits = 92;
  localparam int unsigned HeaderBytes = 'h20;
  localparam int unsigned HeaderTag = 'hb1;

  typedef struct packed {
    logic [36:0] stride;
    logic [43:0] dram_stride;
    logic [36:0] count;
  } loop_t;
  localparam int unsigned LoopBits = 118;

  typedef struct packed {
    logic [707:0] loop_items;  // 6 of loop_t, item 0 lowest
    logic [0:0] toward_zero;
    logic [2:0] format;
    logic [31:0] clip;
    logic [0:0] clips;
    logic [4:0] shift;
    logic [0:0] relu;
    logic [36:0] bias_count;
    logic [36:0] bias_address;
    logic [36:0] run_bytes;
    logic [36:0] address;
    logic [47:0] dram_address;
    logic [2:0] cargo;
    logic [7:0] tag;
  } move_t;
  localparam int unsigned MoveBits = 958;
  localparam int unsigned MoveBytes = 'h80;
  localparam int unsigned MoveTag = 'hd2;

  typedef struct packed {
    logic [16:0] output_per_lane;
    logic [16:0] output_per_position;
    logic [31:0] output_origin;  // signed
    logic [36:0] output_pitch;
    logic [30:0] output_extent;
    logic [16:0] weight_per_tap;
    logic [31:0] weight_origin;  // signed
    logic [36:0] weight_pitch;
    logic [30:0] weight_extent;
    logic [16:0] input_per_tap_rest;
    logic [17:0] input_per_tap;  // signed
    logic [16:0] input_origin_rest;
    logic [31:0] input_origin;  // signed
    logic [16:0] input_per_position;
    logic [16:0] input_divisor;
    logic [36:0] input_pitch;
    logic [30:0] input_extent;
    logic [30:0] lanes;
    logic [16:0] taps;
    logic [30:0] positions;
  } axis_t;
  localparam int unsigned AxisBits = 516;

  typedef struct packed {
    logic [2063:0] axis_items;  // 4 of axis_t, item 0 lowest
    logic [36:0] output_group_pitch;
    logic [36:0] output_address;
    logic [36:0] weight_channel_pitch;
    logic [36:0] weight_group_pitch;
    logic [36:0] weight_address;
    logic [36:0] input_group_pitch;
    logic [36:0] input_address;
    logic [30:0] filters;
    logic [30:0] channels;
    logic [30:0] groups;
    logic [30:0] repeats;
    logic [0:0] overwrite;
    logic [7:0] tag;
  } compute_t;
  localparam int unsigned ComputeBits = 2456;
  localparam int unsigned ComputeBytes = 'h140;
  localparam int unsigned ComputeTag = 'hc3;

  localparam int unsigned FaultNone = 'h0;
  localparam int unsigned FaultBadCommand = 'h1;
  localparam int unsigned FaultBadAddress = 'h2;
  localparam int unsigned FaultBankClash = 'h3;
  localparam int unsigned FaultBusError = 'h4;

  localparam int unsigned IdValue = 'h53590001;
  localparam int unsigned RegId = 'h0;
  localparam int unsigned RegControl = 'h4;
  localparam int unsigned RegStatus = 'h8;
  localparam int unsigned RegStep = 'hc;
  localparam int unsigned RegProgramLow = 'h10;
  localparam int unsigned RegProgramHigh = 'h14;
  localparam int unsigned RegProgramBytes = 'h18;
  localparam int unsigned RegCycles = 'h40;
  localparam int unsigned RegComputeCycles = 'h48;
  localparam int unsigned RegFillDrainCycles = 'h50;
  localparam int unsigned RegConflictCycles = 'h58;
  localparam int unsigned RegPasses = 'h60;
  localparam int unsigned RegIssuedMacs = 'h68;
  localparam int unsigned RegInputReads = 'h70;
  localparam int unsigned RegWeightReads = 'h78;
  localparam int unsigned RegSumsRetired = 'h80;
  localparam int unsigned RegLoadedBytes = 'h88;
  localparam int unsigned RegOutputs = 'h90;
  localparam int unsigned RegBiasReads = 'h98;
  localparam int unsigned RegSaturatedOutputs = 'ha0;
  // verilator lint_on UNUSEDPARAM

endpackage
