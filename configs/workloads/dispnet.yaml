# DispNetS: stereo disparity from a 384x768 image pair
#
# From LettieZ/dispnet@ba80d7f, model.py, a third-party version. Only the finest of its six
# predictions is an output.
name: dispnet
layers:
  - {name: images, op: input, shape: [1, 6, 384, 768]}
  - {name: conv1, op: conv, from: images, out_channels: 64, kernel: 7, stride: 2, padding: 3,
     bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: conv2, op: conv, from: conv1, out_channels: 128, kernel: 5, stride: 2, padding: 2,
     bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: conv3a, op: conv, from: conv2, out_channels: 256, kernel: 5, stride: 2, padding: 2,
     bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: conv3b, op: conv, from: conv3a, out_channels: 256, kernel: 3, padding: 1, bias: true,
     activation: leaky_relu, alpha: 0.1}
  - {name: conv4a, op: conv, from: conv3b, out_channels: 512, kernel: 3, stride: 2, padding: 1,
     bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: conv4b, op: conv, from: conv4a, out_channels: 512, kernel: 3, padding: 1, bias: true,
     activation: leaky_relu, alpha: 0.1}
  - {name: conv5a, op: conv, from: conv4b, out_channels: 512, kernel: 3, stride: 2, padding: 1,
     bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: conv5b, op: conv, from: conv5a, out_channels: 512, kernel: 3, padding: 1, bias: true,
     activation: leaky_relu, alpha: 0.1}
  - {name: conv6a, op: conv, from: conv5b, out_channels: 1024, kernel: 3, stride: 2, padding: 1,
     bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: conv6b, op: conv, from: conv6a, out_channels: 1024, kernel: 3, padding: 1, bias: true,
     activation: leaky_relu, alpha: 0.1}
  - {name: conv_predict_flow6, op: conv, from: conv6b, out_channels: 1, kernel: 3, padding: 1,
     bias: true}

  - {name: upconv5, op: conv_transpose, from: conv6b, out_channels: 512, kernel: 4, stride: 2,
     padding: 1, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: upsample_flow6to5, op: conv_transpose, from: conv_predict_flow6, out_channels: 1,
     kernel: 4, stride: 2, padding: 1, bias: true}
  - {name: concat5, op: concat, from: [upconv5, upsample_flow6to5, conv5b], axis: 1}
  - {name: iconv5, op: conv, from: concat5, out_channels: 512, kernel: 3, padding: 1, bias: true}
  - {name: conv_predict_flow5, op: conv, from: iconv5, out_channels: 1, kernel: 3, padding: 1,
     bias: true}

  - {name: upconv4, op: conv_transpose, from: iconv5, out_channels: 256, kernel: 4, stride: 2,
     padding: 1, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: upsample_flow5to4, op: conv_transpose, from: conv_predict_flow5, out_channels: 1,
     kernel: 4, stride: 2, padding: 1, bias: true}
  - {name: concat4, op: concat, from: [upconv4, upsample_flow5to4, conv4b], axis: 1}
  - {name: iconv4, op: conv, from: concat4, out_channels: 256, kernel: 3, padding: 1, bias: true}
  - {name: conv_predict_flow4, op: conv, from: iconv4, out_channels: 1, kernel: 3, padding: 1,
     bias: true}

  - {name: upconv3, op: conv_transpose, from: iconv4, out_channels: 128, kernel: 4, stride: 2,
     padding: 1, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: upsample_flow4to3, op: conv_transpose, from: conv_predict_flow4, out_channels: 1,
     kernel: 4, stride: 2, padding: 1, bias: true}
  - {name: concat3, op: concat, from: [upconv3, upsample_flow4to3, conv3b], axis: 1}
  - {name: iconv3, op: conv, from: concat3, out_channels: 128, kernel: 3, padding: 1, bias: true}
  - {name: conv_predict_flow3, op: conv, from: iconv3, out_channels: 1, kernel: 3, padding: 1,
     bias: true}

  - {name: upconv2, op: conv_transpose, from: iconv3, out_channels: 64, kernel: 4, stride: 2,
     padding: 1, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: upsample_flow3to2, op: conv_transpose, from: conv_predict_flow3, out_channels: 1,
     kernel: 4, stride: 2, padding: 1, bias: true}
  - {name: concat2, op: concat, from: [upconv2, upsample_flow3to2, conv2], axis: 1}
  - {name: iconv2, op: conv, from: concat2, out_channels: 64, kernel: 3, padding: 1, bias: true}
  - {name: conv_predict_flow2, op: conv, from: iconv2, out_channels: 1, kernel: 3, padding: 1,
     bias: true}

  - {name: upconv1, op: conv_transpose, from: iconv2, out_channels: 32, kernel: 4, stride: 2,
     padding: 1, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: upsample_flow2to1, op: conv_transpose, from: conv_predict_flow2, out_channels: 1,
     kernel: 4, stride: 2, padding: 1, bias: true}
  - {name: concat1, op: concat, from: [upconv1, upsample_flow2to1, conv1], axis: 1}
  - {name: iconv1, op: conv, from: concat1, out_channels: 32, kernel: 3, padding: 1, bias: true}
  - {name: conv_predict_flow1, op: conv, from: iconv1, out_channels: 1, kernel: 3, padding: 1,
     bias: true}
