# FSRCNN: super-resolution from 360x640 to 1080x1920
#
# From yjn870/FSRCNN-pytorch@3eaab29, models.py, a third-party version, with d=56, s=12 and m=4.
name: fsrcnn_x3
layers:
  - {name: image, op: input, shape: [1, 1, 360, 640]}
  - {name: first_part.0, op: conv, from: image, out_channels: 56, kernel: 5, padding: 2, bias: true}
  - {name: first_part.1, op: prelu, from: first_part.0}
  - {name: mid_part.0, op: conv, from: first_part.1, out_channels: 12, kernel: 1, bias: true}
  - {name: mid_part.1, op: prelu, from: mid_part.0}
  - {name: mid_part.2, op: conv, from: mid_part.1, out_channels: 12, kernel: 3, padding: 1,
     bias: true}
  - {name: mid_part.3, op: prelu, from: mid_part.2}
  - {name: mid_part.4, op: conv, from: mid_part.3, out_channels: 12, kernel: 3, padding: 1,
     bias: true}
  - {name: mid_part.5, op: prelu, from: mid_part.4}
  - {name: mid_part.6, op: conv, from: mid_part.5, out_channels: 12, kernel: 3, padding: 1,
     bias: true}
  - {name: mid_part.7, op: prelu, from: mid_part.6}
  - {name: mid_part.8, op: conv, from: mid_part.7, out_channels: 12, kernel: 3, padding: 1,
     bias: true}
  - {name: mid_part.9, op: prelu, from: mid_part.8}
  - {name: mid_part.10, op: conv, from: mid_part.9, out_channels: 56, kernel: 1, bias: true}
  - {name: mid_part.11, op: prelu, from: mid_part.10}
  - {name: last_part, op: conv_transpose, from: mid_part.11, out_channels: 1, kernel: 9, stride: 3,
     padding: 4, output_padding: 2, bias: true}
