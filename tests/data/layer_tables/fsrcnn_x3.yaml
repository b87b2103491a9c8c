name: fsrcnn_x3
layers:
  - {name: first_part.0, op: conv, in_channels: 1, out_channels: 56, input: [360, 640], kernel: 5,
     padding: 2, bias: true}
  - {name: mid_part.0, op: conv, in_channels: 56, out_channels: 12, input: [360, 640], kernel: 1,
     bias: true}
  - {name: mid_part.2, op: conv, in_channels: 12, out_channels: 12, input: [360, 640], kernel: 3,
     padding: 1, bias: true}
  - {name: mid_part.4, op: conv, in_channels: 12, out_channels: 12, input: [360, 640], kernel: 3,
     padding: 1, bias: true}
  - {name: mid_part.6, op: conv, in_channels: 12, out_channels: 12, input: [360, 640], kernel: 3,
     padding: 1, bias: true}
  - {name: mid_part.8, op: conv, in_channels: 12, out_channels: 12, input: [360, 640], kernel: 3,
     padding: 1, bias: true}
  - {name: mid_part.10, op: conv, in_channels: 12, out_channels: 56, input: [360, 640], kernel: 1,
     bias: true}
  - {name: last_part, op: conv_transpose, in_channels: 56, out_channels: 1, input: [360, 640],
     kernel: 9, stride: 3, padding: 4, output_padding: 2, bias: true}
