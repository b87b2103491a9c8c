name: flownet_c
layers:
  - {name: conv1.0, op: conv, in_channels: 3, out_channels: 64, input: [384, 512], kernel: 7,
     stride: 2, padding: 3, bias: true}
  - {name: conv2.0, op: conv, in_channels: 64, out_channels: 128, input: [192, 256], kernel: 5,
     stride: 2, padding: 2, bias: true}
  - {name: conv3.0, op: conv, in_channels: 128, out_channels: 256, input: [96, 128], kernel: 5,
     stride: 2, padding: 2, bias: true}
  - {name: conv1.0_call2, op: conv, in_channels: 3, out_channels: 64, input: [384, 512], kernel: 7,
     stride: 2, padding: 3, bias: true}
  - {name: conv2.0_call2, op: conv, in_channels: 64, out_channels: 128, input: [192, 256],
     kernel: 5, stride: 2, padding: 2, bias: true}
  - {name: conv3.0_call2, op: conv, in_channels: 128, out_channels: 256, input: [96, 128],
     kernel: 5, stride: 2, padding: 2, bias: true}
  - {name: conv_redir.0, op: conv, in_channels: 256, out_channels: 32, input: [48, 64], kernel: 1,
     bias: true}
  - {name: conv3_1.0, op: conv, in_channels: 473, out_channels: 256, input: [48, 64], kernel: 3,
     padding: 1, bias: true}
  - {name: conv4.0, op: conv, in_channels: 256, out_channels: 512, input: [48, 64], kernel: 3,
     stride: 2, padding: 1, bias: true}
  - {name: conv4_1.0, op: conv, in_channels: 512, out_channels: 512, input: [24, 32], kernel: 3,
     padding: 1, bias: true}
  - {name: conv5.0, op: conv, in_channels: 512, out_channels: 512, input: [24, 32], kernel: 3,
     stride: 2, padding: 1, bias: true}
  - {name: conv5_1.0, op: conv, in_channels: 512, out_channels: 512, input: [12, 16], kernel: 3,
     padding: 1, bias: true}
  - {name: conv6.0, op: conv, in_channels: 512, out_channels: 1024, input: [12, 16], kernel: 3,
     stride: 2, padding: 1, bias: true}
  - {name: conv6_1.0, op: conv, in_channels: 1024, out_channels: 1024, input: [6, 8], kernel: 3,
     padding: 1, bias: true}
  - {name: predict_flow6, op: conv, in_channels: 1024, out_channels: 2, input: [6, 8], kernel: 3,
     padding: 1}
  - {name: upsampled_flow6_to_5, op: conv_transpose, in_channels: 2, out_channels: 2,
     input: [6, 8], kernel: 4, stride: 2, padding: 1}
  - {name: deconv5.0, op: conv_transpose, in_channels: 1024, out_channels: 512, input: [6, 8],
     kernel: 4, stride: 2, padding: 1}
  - {name: predict_flow5, op: conv, in_channels: 1026, out_channels: 2, input: [12, 16], kernel: 3,
     padding: 1}
  - {name: upsampled_flow5_to_4, op: conv_transpose, in_channels: 2, out_channels: 2,
     input: [12, 16], kernel: 4, stride: 2, padding: 1}
  - {name: deconv4.0, op: conv_transpose, in_channels: 1026, out_channels: 256, input: [12, 16],
     kernel: 4, stride: 2, padding: 1}
  - {name: predict_flow4, op: conv, in_channels: 770, out_channels: 2, input: [24, 32], kernel: 3,
     padding: 1}
  - {name: upsampled_flow4_to_3, op: conv_transpose, in_channels: 2, out_channels: 2,
     input: [24, 32], kernel: 4, stride: 2, padding: 1}
  - {name: deconv3.0, op: conv_transpose, in_channels: 770, out_channels: 128, input: [24, 32],
     kernel: 4, stride: 2, padding: 1}
  - {name: predict_flow3, op: conv, in_channels: 386, out_channels: 2, input: [48, 64], kernel: 3,
     padding: 1}
  - {name: upsampled_flow3_to_2, op: conv_transpose, in_channels: 2, out_channels: 2,
     input: [48, 64], kernel: 4, stride: 2, padding: 1}
  - {name: deconv2.0, op: conv_transpose, in_channels: 386, out_channels: 64, input: [48, 64],
     kernel: 4, stride: 2, padding: 1}
  - {name: predict_flow2, op: conv, in_channels: 194, out_channels: 2, input: [96, 128], kernel: 3,
     padding: 1}
