// Takes the word of each chosen element to the lane that it names. The other lanes get 0.
module crossbar #(
  parameter  int unsigned Size     = 1,
  parameter  int unsigned Lanes    = 3,
  localparam int unsigned LaneBits = core_pkg::bits_for(Lanes)
) (
  input  logic [Size-1:0]          chosen_i,
  input  logic [Size*LaneBits-1:0] lanes_i,
  input  logic [Size*32-1:0]       words_i,
  output logic [Lanes*32-1:0]      words_o
);

  (* mem2reg *) logic [31:0] words[Lanes];

  always_comb begin
    for (int l = 0; l < Lanes; l++) words[l] = '0;
    if (chosen_i != '0) begin  // spares a simulator the loop
      for (int i = 0; i < Size; i++) begin
        if (chosen_i[i]) words[lanes_i[i*LaneBits+:LaneBits]] = words_i[i*32+:32];
      end
    end
    for (int l = 0; l < Lanes; l++) words_o[l*32+:32] = words[l];
  end

endmodule
