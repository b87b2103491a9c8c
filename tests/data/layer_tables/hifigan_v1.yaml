name: hifigan_v1
layers:
  - {name: conv_pre, op: conv, in_channels: 80, out_channels: 512, input: [86], kernel: 7,
     padding: 3, bias: true}
  - {name: ups.0, op: conv_transpose, in_channels: 512, out_channels: 256, input: [86], kernel: 16,
     stride: 8, padding: 4, bias: true}
  - {name: resblocks.0.convs1.0, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 3, padding: 1, bias: true}
  - {name: resblocks.0.convs2.0, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 3, padding: 1, bias: true}
  - {name: resblocks.0.convs1.1, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 3, padding: 3, dilation: 3, bias: true}
  - {name: resblocks.0.convs2.1, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 3, padding: 1, bias: true}
  - {name: resblocks.0.convs1.2, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 3, padding: 5, dilation: 5, bias: true}
  - {name: resblocks.0.convs2.2, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 3, padding: 1, bias: true}
  - {name: resblocks.1.convs1.0, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.1.convs2.0, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.1.convs1.1, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 7, padding: 9, dilation: 3, bias: true}
  - {name: resblocks.1.convs2.1, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.1.convs1.2, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 7, padding: 15, dilation: 5, bias: true}
  - {name: resblocks.1.convs2.2, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.2.convs1.0, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.2.convs2.0, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.2.convs1.1, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 11, padding: 15, dilation: 3, bias: true}
  - {name: resblocks.2.convs2.1, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.2.convs1.2, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 11, padding: 25, dilation: 5, bias: true}
  - {name: resblocks.2.convs2.2, op: conv, in_channels: 256, out_channels: 256, input: [688],
     kernel: 11, padding: 5, bias: true}
  - {name: ups.1, op: conv_transpose, in_channels: 256, out_channels: 128, input: [688],
     kernel: 16, stride: 8, padding: 4, bias: true}
  - {name: resblocks.3.convs1.0, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 3, padding: 1, bias: true}
  - {name: resblocks.3.convs2.0, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 3, padding: 1, bias: true}
  - {name: resblocks.3.convs1.1, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 3, padding: 3, dilation: 3, bias: true}
  - {name: resblocks.3.convs2.1, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 3, padding: 1, bias: true}
  - {name: resblocks.3.convs1.2, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 3, padding: 5, dilation: 5, bias: true}
  - {name: resblocks.3.convs2.2, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 3, padding: 1, bias: true}
  - {name: resblocks.4.convs1.0, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.4.convs2.0, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.4.convs1.1, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 7, padding: 9, dilation: 3, bias: true}
  - {name: resblocks.4.convs2.1, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.4.convs1.2, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 7, padding: 15, dilation: 5, bias: true}
  - {name: resblocks.4.convs2.2, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.5.convs1.0, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.5.convs2.0, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.5.convs1.1, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 11, padding: 15, dilation: 3, bias: true}
  - {name: resblocks.5.convs2.1, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.5.convs1.2, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 11, padding: 25, dilation: 5, bias: true}
  - {name: resblocks.5.convs2.2, op: conv, in_channels: 128, out_channels: 128, input: [5504],
     kernel: 11, padding: 5, bias: true}
  - {name: ups.2, op: conv_transpose, in_channels: 128, out_channels: 64, input: [5504], kernel: 4,
     stride: 2, padding: 1, bias: true}
  - {name: resblocks.6.convs1.0, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 3, padding: 1, bias: true}
  - {name: resblocks.6.convs2.0, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 3, padding: 1, bias: true}
  - {name: resblocks.6.convs1.1, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 3, padding: 3, dilation: 3, bias: true}
  - {name: resblocks.6.convs2.1, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 3, padding: 1, bias: true}
  - {name: resblocks.6.convs1.2, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 3, padding: 5, dilation: 5, bias: true}
  - {name: resblocks.6.convs2.2, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 3, padding: 1, bias: true}
  - {name: resblocks.7.convs1.0, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.7.convs2.0, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.7.convs1.1, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 7, padding: 9, dilation: 3, bias: true}
  - {name: resblocks.7.convs2.1, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.7.convs1.2, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 7, padding: 15, dilation: 5, bias: true}
  - {name: resblocks.7.convs2.2, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.8.convs1.0, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.8.convs2.0, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.8.convs1.1, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 11, padding: 15, dilation: 3, bias: true}
  - {name: resblocks.8.convs2.1, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.8.convs1.2, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 11, padding: 25, dilation: 5, bias: true}
  - {name: resblocks.8.convs2.2, op: conv, in_channels: 64, out_channels: 64, input: [11008],
     kernel: 11, padding: 5, bias: true}
  - {name: ups.3, op: conv_transpose, in_channels: 64, out_channels: 32, input: [11008], kernel: 4,
     stride: 2, padding: 1, bias: true}
  - {name: resblocks.9.convs1.0, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 3, padding: 1, bias: true}
  - {name: resblocks.9.convs2.0, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 3, padding: 1, bias: true}
  - {name: resblocks.9.convs1.1, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 3, padding: 3, dilation: 3, bias: true}
  - {name: resblocks.9.convs2.1, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 3, padding: 1, bias: true}
  - {name: resblocks.9.convs1.2, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 3, padding: 5, dilation: 5, bias: true}
  - {name: resblocks.9.convs2.2, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 3, padding: 1, bias: true}
  - {name: resblocks.10.convs1.0, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.10.convs2.0, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.10.convs1.1, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 7, padding: 9, dilation: 3, bias: true}
  - {name: resblocks.10.convs2.1, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.10.convs1.2, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 7, padding: 15, dilation: 5, bias: true}
  - {name: resblocks.10.convs2.2, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.11.convs1.0, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.11.convs2.0, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.11.convs1.1, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 11, padding: 15, dilation: 3, bias: true}
  - {name: resblocks.11.convs2.1, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.11.convs1.2, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 11, padding: 25, dilation: 5, bias: true}
  - {name: resblocks.11.convs2.2, op: conv, in_channels: 32, out_channels: 32, input: [22016],
     kernel: 11, padding: 5, bias: true}
  - {name: conv_post, op: conv, in_channels: 32, out_channels: 1, input: [22016], kernel: 7,
     padding: 3, bias: true}
