name: dispnet
layers:
  - {name: conv1, op: conv, in_channels: 6, out_channels: 64, input: [384, 768], kernel: 7,
     stride: 2, padding: 3, bias: true}
  - {name: conv2, op: conv, in_channels: 64, out_channels: 128, input: [192, 384], kernel: 5,
     stride: 2, padding: 2, bias: true}
  - {name: conv3a, op: conv, in_channels: 128, out_channels: 256, input: [96, 192], kernel: 5,
     stride: 2, padding: 2, bias: true}
  - {name: conv3b, op: conv, in_channels: 256, out_channels: 256, input: [48, 96], kernel: 3,
     padding: 1, bias: true}
  - {name: conv4a, op: conv, in_channels: 256, out_channels: 512, input: [48, 96], kernel: 3,
     stride: 2, padding: 1, bias: true}
  - {name: conv4b, op: conv, in_channels: 512, out_channels: 512, input: [24, 48], kernel: 3,
     padding: 1, bias: true}
  - {name: conv5a, op: conv, in_channels: 512, out_channels: 512, input: [24, 48], kernel: 3,
     stride: 2, padding: 1, bias: true}
  - {name: conv5b, op: conv, in_channels: 512, out_channels: 512, input: [12, 24], kernel: 3,
     padding: 1, bias: true}
  - {name: conv6a, op: conv, in_channels: 512, out_channels: 1024, input: [12, 24], kernel: 3,
     stride: 2, padding: 1, bias: true}
  - {name: conv6b, op: conv, in_channels: 1024, out_channels: 1024, input: [6, 12], kernel: 3,
     padding: 1, bias: true}
  - {name: conv_predict_flow6, op: conv, in_channels: 1024, out_channels: 1, input: [6, 12],
     kernel: 3, padding: 1, bias: true}
  - {name: upconv5, op: conv_transpose, in_channels: 1024, out_channels: 512, input: [6, 12],
     kernel: 4, stride: 2, padding: 1, bias: true}
  - {name: upsample_flow6to5, op: conv_transpose, in_channels: 1, out_channels: 1, input: [6, 12],
     kernel: 4, stride: 2, padding: 1, bias: true}
  - {name: iconv5, op: conv, in_channels: 1025, out_channels: 512, input: [12, 24], kernel: 3,
     padding: 1, bias: true}
  - {name: conv_predict_flow5, op: conv, in_channels: 512, out_channels: 1, input: [12, 24],
     kernel: 3, padding: 1, bias: true}
  - {name: upconv4, op: conv_transpose, in_channels: 512, out_channels: 256, input: [12, 24],
     kernel: 4, stride: 2, padding: 1, bias: true}
  - {name: upsample_flow5to4, op: conv_transpose, in_channels: 1, out_channels: 1, input: [12, 24],
     kernel: 4, stride: 2, padding: 1, bias: true}
  - {name: iconv4, op: conv, in_channels: 769, out_channels: 256, input: [24, 48], kernel: 3,
     padding: 1, bias: true}
  - {name: conv_predict_flow4, op: conv, in_channels: 256, out_channels: 1, input: [24, 48],
     kernel: 3, padding: 1, bias: true}
  - {name: upconv3, op: conv_transpose, in_channels: 256, out_channels: 128, input: [24, 48],
     kernel: 4, stride: 2, padding: 1, bias: true}
  - {name: upsample_flow4to3, op: conv_transpose, in_channels: 1, out_channels: 1, input: [24, 48],
     kernel: 4, stride: 2, padding: 1, bias: true}
  - {name: iconv3, op: conv, in_channels: 385, out_channels: 128, input: [48, 96], kernel: 3,
     padding: 1, bias: true}
  - {name: conv_predict_flow3, op: conv, in_channels: 128, out_channels: 1, input: [48, 96],
     kernel: 3, padding: 1, bias: true}
  - {name: upconv2, op: conv_transpose, in_channels: 128, out_channels: 64, input: [48, 96],
     kernel: 4, stride: 2, padding: 1, bias: true}
  - {name: upsample_flow3to2, op: conv_transpose, in_channels: 1, out_channels: 1, input: [48, 96],
     kernel: 4, stride: 2, padding: 1, bias: true}
  - {name: iconv2, op: conv, in_channels: 193, out_channels: 64, input: [96, 192], kernel: 3,
     padding: 1, bias: true}
  - {name: conv_predict_flow2, op: conv, in_channels: 64, out_channels: 1, input: [96, 192],
     kernel: 3, padding: 1, bias: true}
  - {name: upconv1, op: conv_transpose, in_channels: 64, out_channels: 32, input: [96, 192],
     kernel: 4, stride: 2, padding: 1, bias: true}
  - {name: upsample_flow2to1, op: conv_transpose, in_channels: 1, out_channels: 1,
     input: [96, 192], kernel: 4, stride: 2, padding: 1, bias: true}
  - {name: iconv1, op: conv, in_channels: 97, out_channels: 32, input: [192, 384], kernel: 3,
     padding: 1, bias: true}
  - {name: conv_predict_flow1, op: conv, in_channels: 32, out_channels: 1, input: [192, 384],
     kernel: 3, padding: 1, bias: true}
