// The commands and registers; see docs/isa.md. `tests/mapper/isa/generated --update` makes
// this file from mapper/isa.
package isa_pkg;

  // verilator lint_off UNUSEDPARAM
  localparam int unsigned QueueDepth = 'h10;
  localparam int unsigned Registers = 'h8;
  localparam int unsigned PiecesInFlight = 'h4;
  localparam int unsigned Streams = 'h7;
  localparam int unsigned FirstStreams = 'h3;
  localparam int unsigned MaxInstructions = 'h80;
  localparam int unsigned WordInstructions = 'h8;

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
    logic [7:0] weight_zero;  // signed
    logic [7:0] input_zero;  // signed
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
  localparam int unsigned ComputeBits = 2472;
  localparam int unsigned ComputeBytes = 'h140;
  localparam int unsigned ComputeTag = 'hc3;

  typedef struct packed {
    logic [29:0] inner_2;  // signed
    logic [29:0] inner_1;  // signed
    logic [29:0] inner_0;  // signed
    logic [29:0] outer_2;  // signed
    logic [29:0] outer_1;  // signed
    logic [29:0] outer_0;  // signed
    logic [0:0] toward_zero;
    logic [4:0] shift;
    logic [7:0] zero_point;  // signed
    logic [0:0] broadcast;
    logic [2:0] format;
    logic [36:0] address;
  } stream_t;
  localparam int unsigned StreamBits = 235;

  typedef struct packed {
    logic [704:0] stream_items;  // 3 of stream_t, item 0 lowest
    logic [30:0] inner_2;
    logic [30:0] inner_1;
    logic [30:0] inner_0;
    logic [30:0] outer_2;
    logic [30:0] outer_1;
    logic [30:0] outer_0;
    logic [30:0] width;
    logic [2:0] streams;
    logic [7:0] closing;
    logic [7:0] body;
    logic [7:0] opening;
    logic [0:0] across;
    logic [7:0] tag;
  } vector_word_t;
  localparam int unsigned VectorWordBits = 958;
  localparam int unsigned VectorWordBytes = 'h80;
  localparam int unsigned VectorWordTag = 'he4;

  typedef struct packed {
    logic [939:0] stream_items;  // 4 of stream_t, item 0 lowest
    logic [7:0] tag;
  } streams_word_t;
  localparam int unsigned StreamsWordBits = 948;
  localparam int unsigned StreamsWordBytes = 'h80;
  localparam int unsigned StreamsWordTag = 'hf5;

  typedef struct packed {
    logic [31:0] second_constant;
    logic [31:0] first_constant;
    logic [2:0] addend;
    logic [2:0] data;
    logic [2:0] stream;
    logic [1:0] access;
    logic [3:0] lane_bit;
    logic [0:0] negate_c;
    logic [3:0] c;
    logic [0:0] negate_b;
    logic [3:0] b;
    logic [0:0] negate_a;
    logic [3:0] a;
    logic [2:0] target;
    logic [3:0] op;
  } instruction_t;
  localparam int unsigned InstructionBits = 101;

  typedef struct packed {
    logic [807:0] instruction_items;  // 8 of instruction_t, item 0 lowest
    logic [3:0] count;
    logic [3:0] index;
    logic [7:0] tag;
  } kernel_word_t;
  localparam int unsigned KernelWordBits = 824;
  localparam int unsigned KernelWordBytes = 'h80;
  localparam int unsigned KernelWordTag = 'ha6;

  localparam int unsigned OpNone = 'h0;
  localparam int unsigned OpMultiplyAdd = 'h1;
  localparam int unsigned OpMaximum = 'h2;
  localparam int unsigned OpMinimum = 'h3;
  localparam int unsigned OpLess = 'h4;
  localparam int unsigned OpEqual = 'h5;
  localparam int unsigned OpSelect = 'h6;
  localparam int unsigned OpRound = 'h7;
  localparam int unsigned OpFloor = 'h8;
  localparam int unsigned OpPower = 'h9;
  localparam int unsigned OpExponent = 'ha;
  localparam int unsigned OpMantissa = 'hb;
  localparam int unsigned OpSwap = 'hc;

  localparam int unsigned AccessNone = 'h0;
  localparam int unsigned AccessRead = 'h1;
  localparam int unsigned AccessReadPlus = 'h2;
  localparam int unsigned AccessWrite = 'h3;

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
  localparam int unsigned RegVectorCycles = 'ha8;
  localparam int unsigned RegVectorOperations = 'hb0;
  localparam int unsigned RegVectorReadBytes = 'hb8;
  localparam int unsigned RegVectorWriteBytes = 'hc0;
  // verilator lint_on UNUSEDPARAM

endpackage
