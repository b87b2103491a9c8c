name: gcnet
layers:
  - {name: conv0, op: conv, in_channels: 3, out_channels: 32, input: [256, 512], kernel: 5,
     stride: 2, padding: 2, bias: true}
  - {name: conv0_call2, op: conv, in_channels: 3, out_channels: 32, input: [256, 512], kernel: 5,
     stride: 2, padding: 2, bias: true}
  - {name: res_block.0.conv1, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.0.conv2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.1.conv1, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.1.conv2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.2.conv1, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.2.conv2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.3.conv1, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.3.conv2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.4.conv1, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.4.conv2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.5.conv1, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.5.conv2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.6.conv1, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.6.conv2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.7.conv1, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.7.conv2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.0.conv1_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.0.conv2_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.1.conv1_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.1.conv2_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.2.conv1_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.2.conv2_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.3.conv1_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.3.conv2_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.4.conv1_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.4.conv2_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.5.conv1_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.5.conv2_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.6.conv1_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.6.conv2_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.7.conv1_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.7.conv2_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256],
     kernel: 3, padding: 1, bias: true}
  - {name: conv1, op: conv, in_channels: 32, out_channels: 32, input: [128, 256], kernel: 3,
     padding: 1, bias: true}
  - {name: conv1_call2, op: conv, in_channels: 32, out_channels: 32, input: [128, 256], kernel: 3,
     padding: 1, bias: true}
  - {name: conv3d_1, op: conv, in_channels: 64, out_channels: 32, input: [96, 128, 256], kernel: 3,
     padding: 1, bias: true}
  - {name: conv3d_2, op: conv, in_channels: 32, out_channels: 32, input: [96, 128, 256], kernel: 3,
     padding: 1, bias: true}
  - {name: block_3d_1.0.conv1, op: conv, in_channels: 64, out_channels: 64, input: [96, 128, 256],
     kernel: 3, stride: 2, padding: 1, bias: true}
  - {name: block_3d_1.0.conv2, op: conv, in_channels: 64, out_channels: 64, input: [48, 64, 128],
     kernel: 3, padding: 1, bias: true}
  - {name: block_3d_1.0.conv3, op: conv, in_channels: 64, out_channels: 64, input: [48, 64, 128],
     kernel: 3, padding: 1, bias: true}
  - {name: conv3d_3, op: conv, in_channels: 64, out_channels: 64, input: [96, 128, 256], kernel: 3,
     stride: 2, padding: 1, bias: true}
  - {name: block_3d_2.0.conv1, op: conv, in_channels: 64, out_channels: 64, input: [48, 64, 128],
     kernel: 3, stride: 2, padding: 1, bias: true}
  - {name: block_3d_2.0.conv2, op: conv, in_channels: 64, out_channels: 64, input: [24, 32, 64],
     kernel: 3, padding: 1, bias: true}
  - {name: block_3d_2.0.conv3, op: conv, in_channels: 64, out_channels: 64, input: [24, 32, 64],
     kernel: 3, padding: 1, bias: true}
  - {name: conv3d_4, op: conv, in_channels: 64, out_channels: 64, input: [48, 64, 128], kernel: 3,
     stride: 2, padding: 1, bias: true}
  - {name: block_3d_3.0.conv1, op: conv, in_channels: 64, out_channels: 64, input: [24, 32, 64],
     kernel: 3, stride: 2, padding: 1, bias: true}
  - {name: block_3d_3.0.conv2, op: conv, in_channels: 64, out_channels: 64, input: [12, 16, 32],
     kernel: 3, padding: 1, bias: true}
  - {name: block_3d_3.0.conv3, op: conv, in_channels: 64, out_channels: 64, input: [12, 16, 32],
     kernel: 3, padding: 1, bias: true}
  - {name: conv3d_5, op: conv, in_channels: 64, out_channels: 64, input: [24, 32, 64], kernel: 3,
     stride: 2, padding: 1, bias: true}
  - {name: block_3d_4.0.conv1, op: conv, in_channels: 64, out_channels: 128, input: [12, 16, 32],
     kernel: 3, stride: 2, padding: 1, bias: true}
  - {name: block_3d_4.0.conv2, op: conv, in_channels: 128, out_channels: 128, input: [6, 8, 16],
     kernel: 3, padding: 1, bias: true}
  - {name: block_3d_4.0.conv3, op: conv, in_channels: 128, out_channels: 128, input: [6, 8, 16],
     kernel: 3, padding: 1, bias: true}
  - {name: deconv1, op: conv_transpose, in_channels: 128, out_channels: 64, input: [6, 8, 16],
     kernel: 3, stride: 2, padding: 1, output_padding: 1, bias: true}
  - {name: deconv2, op: conv_transpose, in_channels: 64, out_channels: 64, input: [12, 16, 32],
     kernel: 3, stride: 2, padding: 1, output_padding: 1, bias: true}
  - {name: deconv3, op: conv_transpose, in_channels: 64, out_channels: 64, input: [24, 32, 64],
     kernel: 3, stride: 2, padding: 1, output_padding: 1, bias: true}
  - {name: deconv4, op: conv_transpose, in_channels: 64, out_channels: 32, input: [48, 64, 128],
     kernel: 3, stride: 2, padding: 1, output_padding: 1, bias: true}
  - {name: deconv5, op: conv_transpose, in_channels: 32, out_channels: 1, input: [96, 128, 256],
     kernel: 3, stride: 2, padding: 1, output_padding: 1, bias: true}
