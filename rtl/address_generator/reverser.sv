// Takes blocks of Depth items, and gives each back last item first, from the cycle after a start.
// The next block may come from the start on: it goes the other way, into the room that is left.
module reverser #(
  parameter int unsigned Depth = 1,
  parameter int unsigned Width = 1
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic             push_i,
  input  logic             valid_i,
  input  logic [Width-1:0] data_i,
  input  logic             start_i,
  output logic             valid_o,
  output logic [Width-1:0] data_o
);

  localparam int unsigned SlotBits = core_pkg::bits_for(Depth);
  localparam logic [SlotBits-1:0] Last = SlotBits'(Depth - 1);

  // A cursor is {downwards, items so far}.
  function automatic logic [SlotBits:0] next(logic [SlotBits:0] cursor);
    next = cursor[SlotBits-1:0] == Last ? {!cursor[SlotBits], SlotBits'(0)} : cursor + 1'b1;
  endfunction

  function automatic logic [SlotBits-1:0] slot(logic [SlotBits:0] cursor);
    slot = cursor[SlotBits] ? Last - cursor[SlotBits-1:0] : cursor[SlotBits-1:0];
  endfunction

  (* mem2reg *) logic [Width-1:0] items_q[Depth];
  logic [Depth-1:0] valid_q;
  logic [SlotBits:0] in_q, out_q;
  logic [SlotBits-1:0] in_slot, out_slot;
  logic pop;

  assign pop      = start_i || out_q[SlotBits-1:0] != '0;
  assign in_slot  = slot(in_q);
  assign out_slot = slot(out_q);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      in_q    <= '0;
      out_q   <= {1'b1, SlotBits'(0)};
      valid_o <= 1'b0;
    end else begin
      if (push_i) in_q <= next(in_q);
      if (pop) out_q <= next(out_q);
      valid_o <= pop && valid_q[out_slot];
    end
  end

  always_ff @(posedge clk_i) begin
    if (pop) data_o <= items_q[out_slot];
    if (push_i) begin
      items_q[in_slot] <= data_i;
      valid_q[in_slot] <= valid_i;
    end
  end

endmodule
