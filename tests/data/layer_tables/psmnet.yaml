name: psmnet
layers:
  - {name: feature_extraction.firstconv.0.0, op: conv, in_channels: 3, out_channels: 32,
     input: [256, 512], kernel: 3, stride: 2, padding: 1}
  - {name: feature_extraction.firstconv.2.0, op: conv, in_channels: 32, out_channels: 32,
     input: [128, 256], kernel: 3, padding: 1}
  - {name: feature_extraction.firstconv.4.0, op: conv, in_channels: 32, out_channels: 32,
     input: [128, 256], kernel: 3, padding: 1}
  - {name: feature_extraction.layer1.0.conv1.0.0, op: conv, in_channels: 32, out_channels: 32,
     input: [128, 256], kernel: 3, padding: 1}
  - {name: feature_extraction.layer1.0.conv2.0, op: conv, in_channels: 32, out_channels: 32,
     input: [128, 256], kernel: 3, padding: 1}
  - {name: feature_extraction.layer1.1.conv1.0.0, op: conv, in_channels: 32, out_channels: 32,
     input: [128, 256], kernel: 3, padding: 1}
  - {name: feature_extraction.layer1.1.conv2.0, op: conv, in_channels: 32, out_channels: 32,
     input: [128, 256], kernel: 3, padding: 1}
  - {name: feature_extraction.layer1.2.conv1.0.0, op: conv, in_channels: 32, out_channels: 32,
     input: [128, 256], kernel: 3, padding: 1}
  - {name: feature_extraction.layer1.2.conv2.0, op: conv, in_channels: 32, out_channels: 32,
     input: [128, 256], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.0.conv1.0.0, op: conv, in_channels: 32, out_channels: 64,
     input: [128, 256], kernel: 3, stride: 2, padding: 1}
  - {name: feature_extraction.layer2.0.conv2.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.0.downsample.0, op: conv, in_channels: 32, out_channels: 64,
     input: [128, 256], kernel: 1, stride: 2}
  - {name: feature_extraction.layer2.1.conv1.0.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.1.conv2.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.2.conv1.0.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.2.conv2.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.3.conv1.0.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.3.conv2.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.4.conv1.0.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.4.conv2.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.5.conv1.0.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.5.conv2.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.6.conv1.0.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.6.conv2.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.7.conv1.0.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.7.conv2.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.8.conv1.0.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.8.conv2.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.9.conv1.0.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.9.conv2.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.10.conv1.0.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.10.conv2.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.11.conv1.0.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.11.conv2.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.12.conv1.0.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.12.conv2.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.13.conv1.0.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.13.conv2.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.14.conv1.0.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.14.conv2.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.15.conv1.0.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.15.conv2.0, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer3.0.conv1.0.0, op: conv, in_channels: 64, out_channels: 128,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer3.0.conv2.0, op: conv, in_channels: 128, out_channels: 128,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer3.0.downsample.0, op: conv, in_channels: 64, out_channels: 128,
     input: [64, 128], kernel: 1}
  - {name: feature_extraction.layer3.1.conv1.0.0, op: conv, in_channels: 128, out_channels: 128,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer3.1.conv2.0, op: conv, in_channels: 128, out_channels: 128,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer3.2.conv1.0.0, op: conv, in_channels: 128, out_channels: 128,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer3.2.conv2.0, op: conv, in_channels: 128, out_channels: 128,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer4.0.conv1.0.0, op: conv, in_channels: 128, out_channels: 128,
     input: [64, 128], kernel: 3, padding: 2, dilation: 2}
  - {name: feature_extraction.layer4.0.conv2.0, op: conv, in_channels: 128, out_channels: 128,
     input: [64, 128], kernel: 3, padding: 2, dilation: 2}
  - {name: feature_extraction.layer4.1.conv1.0.0, op: conv, in_channels: 128, out_channels: 128,
     input: [64, 128], kernel: 3, padding: 2, dilation: 2}
  - {name: feature_extraction.layer4.1.conv2.0, op: conv, in_channels: 128, out_channels: 128,
     input: [64, 128], kernel: 3, padding: 2, dilation: 2}
  - {name: feature_extraction.layer4.2.conv1.0.0, op: conv, in_channels: 128, out_channels: 128,
     input: [64, 128], kernel: 3, padding: 2, dilation: 2}
  - {name: feature_extraction.layer4.2.conv2.0, op: conv, in_channels: 128, out_channels: 128,
     input: [64, 128], kernel: 3, padding: 2, dilation: 2}
  - {name: feature_extraction.branch1.1.0, op: conv, in_channels: 128, out_channels: 32,
     input: [1, 2], kernel: 1}
  - {name: feature_extraction.branch2.1.0, op: conv, in_channels: 128, out_channels: 32,
     input: [2, 4], kernel: 1}
  - {name: feature_extraction.branch3.1.0, op: conv, in_channels: 128, out_channels: 32,
     input: [4, 8], kernel: 1}
  - {name: feature_extraction.branch4.1.0, op: conv, in_channels: 128, out_channels: 32,
     input: [8, 16], kernel: 1}
  - {name: feature_extraction.lastconv.0.0, op: conv, in_channels: 320, out_channels: 128,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.lastconv.2, op: conv, in_channels: 128, out_channels: 32,
     input: [64, 128], kernel: 1}
  - {name: feature_extraction.firstconv.0.0_call2, op: conv, in_channels: 3, out_channels: 32,
     input: [256, 512], kernel: 3, stride: 2, padding: 1}
  - {name: feature_extraction.firstconv.2.0_call2, op: conv, in_channels: 32, out_channels: 32,
     input: [128, 256], kernel: 3, padding: 1}
  - {name: feature_extraction.firstconv.4.0_call2, op: conv, in_channels: 32, out_channels: 32,
     input: [128, 256], kernel: 3, padding: 1}
  - {name: feature_extraction.layer1.0.conv1.0.0_call2, op: conv, in_channels: 32,
     out_channels: 32, input: [128, 256], kernel: 3, padding: 1}
  - {name: feature_extraction.layer1.0.conv2.0_call2, op: conv, in_channels: 32, out_channels: 32,
     input: [128, 256], kernel: 3, padding: 1}
  - {name: feature_extraction.layer1.1.conv1.0.0_call2, op: conv, in_channels: 32,
     out_channels: 32, input: [128, 256], kernel: 3, padding: 1}
  - {name: feature_extraction.layer1.1.conv2.0_call2, op: conv, in_channels: 32, out_channels: 32,
     input: [128, 256], kernel: 3, padding: 1}
  - {name: feature_extraction.layer1.2.conv1.0.0_call2, op: conv, in_channels: 32,
     out_channels: 32, input: [128, 256], kernel: 3, padding: 1}
  - {name: feature_extraction.layer1.2.conv2.0_call2, op: conv, in_channels: 32, out_channels: 32,
     input: [128, 256], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.0.conv1.0.0_call2, op: conv, in_channels: 32,
     out_channels: 64, input: [128, 256], kernel: 3, stride: 2, padding: 1}
  - {name: feature_extraction.layer2.0.conv2.0_call2, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.0.downsample.0_call2, op: conv, in_channels: 32,
     out_channels: 64, input: [128, 256], kernel: 1, stride: 2}
  - {name: feature_extraction.layer2.1.conv1.0.0_call2, op: conv, in_channels: 64,
     out_channels: 64, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.1.conv2.0_call2, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.2.conv1.0.0_call2, op: conv, in_channels: 64,
     out_channels: 64, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.2.conv2.0_call2, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.3.conv1.0.0_call2, op: conv, in_channels: 64,
     out_channels: 64, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.3.conv2.0_call2, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.4.conv1.0.0_call2, op: conv, in_channels: 64,
     out_channels: 64, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.4.conv2.0_call2, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.5.conv1.0.0_call2, op: conv, in_channels: 64,
     out_channels: 64, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.5.conv2.0_call2, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.6.conv1.0.0_call2, op: conv, in_channels: 64,
     out_channels: 64, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.6.conv2.0_call2, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.7.conv1.0.0_call2, op: conv, in_channels: 64,
     out_channels: 64, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.7.conv2.0_call2, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.8.conv1.0.0_call2, op: conv, in_channels: 64,
     out_channels: 64, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.8.conv2.0_call2, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.9.conv1.0.0_call2, op: conv, in_channels: 64,
     out_channels: 64, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.9.conv2.0_call2, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.10.conv1.0.0_call2, op: conv, in_channels: 64,
     out_channels: 64, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.10.conv2.0_call2, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.11.conv1.0.0_call2, op: conv, in_channels: 64,
     out_channels: 64, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.11.conv2.0_call2, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.12.conv1.0.0_call2, op: conv, in_channels: 64,
     out_channels: 64, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.12.conv2.0_call2, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.13.conv1.0.0_call2, op: conv, in_channels: 64,
     out_channels: 64, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.13.conv2.0_call2, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.14.conv1.0.0_call2, op: conv, in_channels: 64,
     out_channels: 64, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.14.conv2.0_call2, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.15.conv1.0.0_call2, op: conv, in_channels: 64,
     out_channels: 64, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.15.conv2.0_call2, op: conv, in_channels: 64, out_channels: 64,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer3.0.conv1.0.0_call2, op: conv, in_channels: 64,
     out_channels: 128, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer3.0.conv2.0_call2, op: conv, in_channels: 128,
     out_channels: 128, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer3.0.downsample.0_call2, op: conv, in_channels: 64,
     out_channels: 128, input: [64, 128], kernel: 1}
  - {name: feature_extraction.layer3.1.conv1.0.0_call2, op: conv, in_channels: 128,
     out_channels: 128, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer3.1.conv2.0_call2, op: conv, in_channels: 128,
     out_channels: 128, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer3.2.conv1.0.0_call2, op: conv, in_channels: 128,
     out_channels: 128, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer3.2.conv2.0_call2, op: conv, in_channels: 128,
     out_channels: 128, input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.layer4.0.conv1.0.0_call2, op: conv, in_channels: 128,
     out_channels: 128, input: [64, 128], kernel: 3, padding: 2, dilation: 2}
  - {name: feature_extraction.layer4.0.conv2.0_call2, op: conv, in_channels: 128,
     out_channels: 128, input: [64, 128], kernel: 3, padding: 2, dilation: 2}
  - {name: feature_extraction.layer4.1.conv1.0.0_call2, op: conv, in_channels: 128,
     out_channels: 128, input: [64, 128], kernel: 3, padding: 2, dilation: 2}
  - {name: feature_extraction.layer4.1.conv2.0_call2, op: conv, in_channels: 128,
     out_channels: 128, input: [64, 128], kernel: 3, padding: 2, dilation: 2}
  - {name: feature_extraction.layer4.2.conv1.0.0_call2, op: conv, in_channels: 128,
     out_channels: 128, input: [64, 128], kernel: 3, padding: 2, dilation: 2}
  - {name: feature_extraction.layer4.2.conv2.0_call2, op: conv, in_channels: 128,
     out_channels: 128, input: [64, 128], kernel: 3, padding: 2, dilation: 2}
  - {name: feature_extraction.branch1.1.0_call2, op: conv, in_channels: 128, out_channels: 32,
     input: [1, 2], kernel: 1}
  - {name: feature_extraction.branch2.1.0_call2, op: conv, in_channels: 128, out_channels: 32,
     input: [2, 4], kernel: 1}
  - {name: feature_extraction.branch3.1.0_call2, op: conv, in_channels: 128, out_channels: 32,
     input: [4, 8], kernel: 1}
  - {name: feature_extraction.branch4.1.0_call2, op: conv, in_channels: 128, out_channels: 32,
     input: [8, 16], kernel: 1}
  - {name: feature_extraction.lastconv.0.0_call2, op: conv, in_channels: 320, out_channels: 128,
     input: [64, 128], kernel: 3, padding: 1}
  - {name: feature_extraction.lastconv.2_call2, op: conv, in_channels: 128, out_channels: 32,
     input: [64, 128], kernel: 1}
  - {name: dres0.0.0, op: conv, in_channels: 64, out_channels: 32, input: [48, 64, 128], kernel: 3,
     padding: 1}
  - {name: dres0.2.0, op: conv, in_channels: 32, out_channels: 32, input: [48, 64, 128], kernel: 3,
     padding: 1}
  - {name: dres1.0.0, op: conv, in_channels: 32, out_channels: 32, input: [48, 64, 128], kernel: 3,
     padding: 1}
  - {name: dres1.2.0, op: conv, in_channels: 32, out_channels: 32, input: [48, 64, 128], kernel: 3,
     padding: 1}
  - {name: dres2.conv1.0.0, op: conv, in_channels: 32, out_channels: 64, input: [48, 64, 128],
     kernel: 3, stride: 2, padding: 1}
  - {name: dres2.conv2.0, op: conv, in_channels: 64, out_channels: 64, input: [24, 32, 64],
     kernel: 3, padding: 1}
  - {name: dres2.conv3.0.0, op: conv, in_channels: 64, out_channels: 64, input: [24, 32, 64],
     kernel: 3, stride: 2, padding: 1}
  - {name: dres2.conv4.0.0, op: conv, in_channels: 64, out_channels: 64, input: [12, 16, 32],
     kernel: 3, padding: 1}
  - {name: dres2.conv5.0, op: conv_transpose, in_channels: 64, out_channels: 64,
     input: [12, 16, 32], kernel: 3, stride: 2, padding: 1, output_padding: 1}
  - {name: dres2.conv6.0, op: conv_transpose, in_channels: 64, out_channels: 32,
     input: [24, 32, 64], kernel: 3, stride: 2, padding: 1, output_padding: 1}
  - {name: dres3.conv1.0.0, op: conv, in_channels: 32, out_channels: 64, input: [48, 64, 128],
     kernel: 3, stride: 2, padding: 1}
  - {name: dres3.conv2.0, op: conv, in_channels: 64, out_channels: 64, input: [24, 32, 64],
     kernel: 3, padding: 1}
  - {name: dres3.conv3.0.0, op: conv, in_channels: 64, out_channels: 64, input: [24, 32, 64],
     kernel: 3, stride: 2, padding: 1}
  - {name: dres3.conv4.0.0, op: conv, in_channels: 64, out_channels: 64, input: [12, 16, 32],
     kernel: 3, padding: 1}
  - {name: dres3.conv5.0, op: conv_transpose, in_channels: 64, out_channels: 64,
     input: [12, 16, 32], kernel: 3, stride: 2, padding: 1, output_padding: 1}
  - {name: dres3.conv6.0, op: conv_transpose, in_channels: 64, out_channels: 32,
     input: [24, 32, 64], kernel: 3, stride: 2, padding: 1, output_padding: 1}
  - {name: dres4.conv1.0.0, op: conv, in_channels: 32, out_channels: 64, input: [48, 64, 128],
     kernel: 3, stride: 2, padding: 1}
  - {name: dres4.conv2.0, op: conv, in_channels: 64, out_channels: 64, input: [24, 32, 64],
     kernel: 3, padding: 1}
  - {name: dres4.conv3.0.0, op: conv, in_channels: 64, out_channels: 64, input: [24, 32, 64],
     kernel: 3, stride: 2, padding: 1}
  - {name: dres4.conv4.0.0, op: conv, in_channels: 64, out_channels: 64, input: [12, 16, 32],
     kernel: 3, padding: 1}
  - {name: dres4.conv5.0, op: conv_transpose, in_channels: 64, out_channels: 64,
     input: [12, 16, 32], kernel: 3, stride: 2, padding: 1, output_padding: 1}
  - {name: dres4.conv6.0, op: conv_transpose, in_channels: 64, out_channels: 32,
     input: [24, 32, 64], kernel: 3, stride: 2, padding: 1, output_padding: 1}
  - {name: classif1.0.0, op: conv, in_channels: 32, out_channels: 32, input: [48, 64, 128],
     kernel: 3, padding: 1}
  - {name: classif1.2, op: conv, in_channels: 32, out_channels: 1, input: [48, 64, 128], kernel: 3,
     padding: 1}
  - {name: classif2.0.0, op: conv, in_channels: 32, out_channels: 32, input: [48, 64, 128],
     kernel: 3, padding: 1}
  - {name: classif2.2, op: conv, in_channels: 32, out_channels: 1, input: [48, 64, 128], kernel: 3,
     padding: 1}
  - {name: classif3.0.0, op: conv, in_channels: 32, out_channels: 32, input: [48, 64, 128],
     kernel: 3, padding: 1}
  - {name: classif3.2, op: conv, in_channels: 32, out_channels: 1, input: [48, 64, 128], kernel: 3,
     padding: 1}
