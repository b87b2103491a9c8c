# FlowNetC: optical flow from a 384x512 image pair; its correlation is unmodelled
#
# From ClementPinard/FlowNetPytorch@d5f3292, models/FlowNetC.py. It is the version without batch
# norms, and gives the flow at a quarter of the size. A layer named _call2 runs the same module on
# the second image, and loads its weights again.
name: flownet_c
layers:
  - {name: first, op: input, shape: [1, 3, 384, 512]}
  - {name: conv1.0, op: conv, from: first, out_channels: 64, kernel: 7, stride: 2, padding: 3,
     bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: conv2.0, op: conv, from: conv1.0, out_channels: 128, kernel: 5, stride: 2, padding: 2,
     bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: conv3.0, op: conv, from: conv2.0, out_channels: 256, kernel: 5, stride: 2, padding: 2,
     bias: true, activation: leaky_relu, alpha: 0.1}

  - {name: second, op: input, shape: [1, 3, 384, 512]}
  - {name: conv1.0_call2, op: conv, from: second, out_channels: 64, kernel: 7, stride: 2,
     padding: 3, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: conv2.0_call2, op: conv, from: conv1.0_call2, out_channels: 128, kernel: 5, stride: 2,
     padding: 2, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: conv3.0_call2, op: conv, from: conv2.0_call2, out_channels: 256, kernel: 5, stride: 2,
     padding: 2, bias: true, activation: leaky_relu, alpha: 0.1}

  # The correlation takes the mean product over 256 channels at 21x21 shifts, then a leaky
  # ReLU. Its 346,816,512 MACs reuse no weights, so they are no product for the array.
  - {name: conv_redir.0, op: conv, from: conv3.0, out_channels: 32, kernel: 1, bias: true,
     activation: leaky_relu, alpha: 0.1}
  - {name: correlation, op: unmodelled, from: [conv3.0, conv3.0_call2], what: correlation,
     shape: [1, 441, 48, 64]}
  - {name: concat, op: concat, from: [conv_redir.0, correlation], axis: 1}
  - {name: conv3_1.0, op: conv, from: concat, out_channels: 256, kernel: 3, padding: 1, bias: true,
     activation: leaky_relu, alpha: 0.1}
  - {name: conv4.0, op: conv, from: conv3_1.0, out_channels: 512, kernel: 3, stride: 2, padding: 1,
     bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: conv4_1.0, op: conv, from: conv4.0, out_channels: 512, kernel: 3, padding: 1, bias: true,
     activation: leaky_relu, alpha: 0.1}
  - {name: conv5.0, op: conv, from: conv4_1.0, out_channels: 512, kernel: 3, stride: 2, padding: 1,
     bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: conv5_1.0, op: conv, from: conv5.0, out_channels: 512, kernel: 3, padding: 1, bias: true,
     activation: leaky_relu, alpha: 0.1}
  - {name: conv6.0, op: conv, from: conv5_1.0, out_channels: 1024, kernel: 3, stride: 2, padding: 1,
     bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: conv6_1.0, op: conv, from: conv6.0, out_channels: 1024, kernel: 3, padding: 1,
     bias: true, activation: leaky_relu, alpha: 0.1}

  - {name: predict_flow6, op: conv, from: conv6_1.0, out_channels: 2, kernel: 3, padding: 1}
  - {name: upsampled_flow6_to_5, op: conv_transpose, from: predict_flow6, out_channels: 2,
     kernel: 4, stride: 2, padding: 1}
  - {name: deconv5.0, op: conv_transpose, from: conv6_1.0, out_channels: 512, kernel: 4, stride: 2,
     padding: 1, activation: leaky_relu, alpha: 0.1}
  - {name: concat5, op: concat, from: [conv5_1.0, deconv5.0, upsampled_flow6_to_5], axis: 1}

  - {name: predict_flow5, op: conv, from: concat5, out_channels: 2, kernel: 3, padding: 1}
  - {name: upsampled_flow5_to_4, op: conv_transpose, from: predict_flow5, out_channels: 2,
     kernel: 4, stride: 2, padding: 1}
  - {name: deconv4.0, op: conv_transpose, from: concat5, out_channels: 256, kernel: 4, stride: 2,
     padding: 1, activation: leaky_relu, alpha: 0.1}
  - {name: concat4, op: concat, from: [conv4_1.0, deconv4.0, upsampled_flow5_to_4], axis: 1}

  - {name: predict_flow4, op: conv, from: concat4, out_channels: 2, kernel: 3, padding: 1}
  - {name: upsampled_flow4_to_3, op: conv_transpose, from: predict_flow4, out_channels: 2,
     kernel: 4, stride: 2, padding: 1}
  - {name: deconv3.0, op: conv_transpose, from: concat4, out_channels: 128, kernel: 4, stride: 2,
     padding: 1, activation: leaky_relu, alpha: 0.1}
  - {name: concat3, op: concat, from: [conv3_1.0, deconv3.0, upsampled_flow4_to_3], axis: 1}

  - {name: predict_flow3, op: conv, from: concat3, out_channels: 2, kernel: 3, padding: 1}
  - {name: upsampled_flow3_to_2, op: conv_transpose, from: predict_flow3, out_channels: 2,
     kernel: 4, stride: 2, padding: 1}
  - {name: deconv2.0, op: conv_transpose, from: concat3, out_channels: 64, kernel: 4, stride: 2,
     padding: 1, activation: leaky_relu, alpha: 0.1}
  - {name: concat2, op: concat, from: [conv2.0, deconv2.0, upsampled_flow3_to_2], axis: 1}
  - {name: predict_flow2, op: conv, from: concat2, out_channels: 2, kernel: 3, padding: 1}
