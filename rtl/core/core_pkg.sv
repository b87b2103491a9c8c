// Constants that the units of the array side share.
package core_pkg;

  // verilator lint_off UNUSEDPARAM
  // The values of the Dataflow parameter.
  localparam int unsigned Ws = 0;
  localparam int unsigned Os = 1;
  localparam int unsigned Is = 2;

  // The dimensions of a product. Each matrix has the number of the dimension that it lacks.
  localparam int unsigned M = 0;
  localparam int unsigned K = 1;
  localparam int unsigned N = 2;
  localparam int unsigned Weights = M;
  localparam int unsigned Outputs = K;
  localparam int unsigned Inputs = N;

  // A dimension is a nest of loops: the group, the axes, and the channel or filter. A step names
  // the loop that turns to reach the next index. The loops inside that one start again.
  localparam int unsigned Axes = 4;
  localparam int unsigned Loops = Axes + 2;
  localparam int unsigned StepBits = 3;
  localparam logic [StepBits-1:0] StepRestart = 0;
  localparam logic [StepBits-1:0] StepGroup = 1;
  localparam logic [StepBits-1:0] StepAxis = 2;  // the first of them
  localparam logic [StepBits-1:0] StepNone = 7;

  // An index of a dimension is {tag, coordinates, place}. Two of them meet in an element, unless
  // their tags differ or a sum of their coordinates is outside its extent: that is padding.
  localparam int unsigned PlaceBits = 32;
  localparam int unsigned CoordinateBits = 32;
  localparam int unsigned RestBits = 16;
  localparam int unsigned TagBits = Axes * RestBits;
  localparam int unsigned IndexBits = TagBits + Axes * CoordinateBits + PlaceBits;

  // What a port asks of a lane is {1, bank, row}, or 0. Whole words simulate faster.
  localparam int unsigned RequestBits = 32;

  // The ticks from a step to its index, and then to the access of a line that has the index in it.
  localparam int unsigned WalkTicks = 3;
  localparam int unsigned LineTicks = 2;
  // verilator lint_on UNUSEDPARAM

  // The bits that tell `count` things apart.
  function automatic int unsigned bits_for(int unsigned count);
    bits_for = count > 1 ? $clog2(count) : 1;
  endfunction

  // A walk is what a tick does to a dimension: {new compute, new repeat, active, steps}.
  function automatic int unsigned walk_bits(int unsigned steps);
    walk_bits = 3 + steps * StepBits;
  endfunction

  function automatic int unsigned rows_dimension(int unsigned dataflow);
    rows_dimension = dataflow == Os ? M : K;
  endfunction

  function automatic int unsigned cols_dimension(int unsigned dataflow);
    cols_dimension = dataflow == Is ? M : N;
  endfunction

  function automatic int unsigned time_dimension(int unsigned dataflow);
    time_dimension = dataflow == Ws ? M : dataflow == Os ? K : N;
  endfunction

endpackage
