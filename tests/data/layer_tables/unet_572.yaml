name: unet_572
layers:
  - {name: down_path.0.block.0, op: conv, in_channels: 1, out_channels: 64, input: [572, 572],
     kernel: 3, bias: true}
  - {name: down_path.0.block.2, op: conv, in_channels: 64, out_channels: 64, input: [570, 570],
     kernel: 3, bias: true}
  - {name: down_path.1.block.0, op: conv, in_channels: 64, out_channels: 128, input: [284, 284],
     kernel: 3, bias: true}
  - {name: down_path.1.block.2, op: conv, in_channels: 128, out_channels: 128, input: [282, 282],
     kernel: 3, bias: true}
  - {name: down_path.2.block.0, op: conv, in_channels: 128, out_channels: 256, input: [140, 140],
     kernel: 3, bias: true}
  - {name: down_path.2.block.2, op: conv, in_channels: 256, out_channels: 256, input: [138, 138],
     kernel: 3, bias: true}
  - {name: down_path.3.block.0, op: conv, in_channels: 256, out_channels: 512, input: [68, 68],
     kernel: 3, bias: true}
  - {name: down_path.3.block.2, op: conv, in_channels: 512, out_channels: 512, input: [66, 66],
     kernel: 3, bias: true}
  - {name: down_path.4.block.0, op: conv, in_channels: 512, out_channels: 1024, input: [32, 32],
     kernel: 3, bias: true}
  - {name: down_path.4.block.2, op: conv, in_channels: 1024, out_channels: 1024, input: [30, 30],
     kernel: 3, bias: true}
  - {name: up_path.0.up, op: conv_transpose, in_channels: 1024, out_channels: 512, input: [28, 28],
     kernel: 2, stride: 2, bias: true}
  - {name: up_path.0.conv_block.block.0, op: conv, in_channels: 1024, out_channels: 512,
     input: [56, 56], kernel: 3, bias: true}
  - {name: up_path.0.conv_block.block.2, op: conv, in_channels: 512, out_channels: 512,
     input: [54, 54], kernel: 3, bias: true}
  - {name: up_path.1.up, op: conv_transpose, in_channels: 512, out_channels: 256, input: [52, 52],
     kernel: 2, stride: 2, bias: true}
  - {name: up_path.1.conv_block.block.0, op: conv, in_channels: 512, out_channels: 256,
     input: [104, 104], kernel: 3, bias: true}
  - {name: up_path.1.conv_block.block.2, op: conv, in_channels: 256, out_channels: 256,
     input: [102, 102], kernel: 3, bias: true}
  - {name: up_path.2.up, op: conv_transpose, in_channels: 256, out_channels: 128,
     input: [100, 100], kernel: 2, stride: 2, bias: true}
  - {name: up_path.2.conv_block.block.0, op: conv, in_channels: 256, out_channels: 128,
     input: [200, 200], kernel: 3, bias: true}
  - {name: up_path.2.conv_block.block.2, op: conv, in_channels: 128, out_channels: 128,
     input: [198, 198], kernel: 3, bias: true}
  - {name: up_path.3.up, op: conv_transpose, in_channels: 128, out_channels: 64, input: [196, 196],
     kernel: 2, stride: 2, bias: true}
  - {name: up_path.3.conv_block.block.0, op: conv, in_channels: 128, out_channels: 64,
     input: [392, 392], kernel: 3, bias: true}
  - {name: up_path.3.conv_block.block.2, op: conv, in_channels: 64, out_channels: 64,
     input: [390, 390], kernel: 3, bias: true}
  - {name: last, op: conv, in_channels: 64, out_channels: 2, input: [388, 388], kernel: 1,
     bias: true}
