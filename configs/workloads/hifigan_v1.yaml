# HiFi-GAN V1: a 1-D vocoder, for one second of 22.05 kHz audio
#
# From jik876/hifi-gan@4769534, models.py and config_v1.json. Weight norms are folded into the
# weights. The three blocks of a stage share their first leaky ReLU.
name: hifigan_v1
layers:
  - {name: mel, op: input, shape: [1, 80, 86]}
  - {name: conv_pre, op: conv, from: mel, out_channels: 512, kernel: 7, padding: 3, bias: true,
     activation: leaky_relu, alpha: 0.1}

  - {name: ups.0, op: conv_transpose, from: conv_pre, out_channels: 256, kernel: 16, stride: 8,
     padding: 4, bias: true}
  - {name: ups.0.act, op: leaky_relu, from: ups.0, alpha: 0.1}
  - {name: resblocks.0.convs1.0, op: conv, from: ups.0.act, out_channels: 256, kernel: 3,
     padding: 1, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.0.convs2.0, op: conv, from: resblocks.0.convs1.0, out_channels: 256, kernel: 3,
     padding: 1, bias: true}
  - {name: resblocks.0.add.0, op: add, from: [resblocks.0.convs2.0, ups.0]}
  - {name: resblocks.0.act.1, op: leaky_relu, from: resblocks.0.add.0, alpha: 0.1}
  - {name: resblocks.0.convs1.1, op: conv, from: resblocks.0.act.1, out_channels: 256, kernel: 3,
     padding: 3, dilation: 3, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.0.convs2.1, op: conv, from: resblocks.0.convs1.1, out_channels: 256, kernel: 3,
     padding: 1, bias: true}
  - {name: resblocks.0.add.1, op: add, from: [resblocks.0.convs2.1, resblocks.0.add.0]}
  - {name: resblocks.0.act.2, op: leaky_relu, from: resblocks.0.add.1, alpha: 0.1}
  - {name: resblocks.0.convs1.2, op: conv, from: resblocks.0.act.2, out_channels: 256, kernel: 3,
     padding: 5, dilation: 5, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.0.convs2.2, op: conv, from: resblocks.0.convs1.2, out_channels: 256, kernel: 3,
     padding: 1, bias: true}
  - {name: resblocks.0.add.2, op: add, from: [resblocks.0.convs2.2, resblocks.0.add.1]}
  - {name: resblocks.1.convs1.0, op: conv, from: ups.0.act, out_channels: 256, kernel: 7,
     padding: 3, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.1.convs2.0, op: conv, from: resblocks.1.convs1.0, out_channels: 256, kernel: 7,
     padding: 3, bias: true}
  - {name: resblocks.1.add.0, op: add, from: [resblocks.1.convs2.0, ups.0]}
  - {name: resblocks.1.act.1, op: leaky_relu, from: resblocks.1.add.0, alpha: 0.1}
  - {name: resblocks.1.convs1.1, op: conv, from: resblocks.1.act.1, out_channels: 256, kernel: 7,
     padding: 9, dilation: 3, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.1.convs2.1, op: conv, from: resblocks.1.convs1.1, out_channels: 256, kernel: 7,
     padding: 3, bias: true}
  - {name: resblocks.1.add.1, op: add, from: [resblocks.1.convs2.1, resblocks.1.add.0]}
  - {name: resblocks.1.act.2, op: leaky_relu, from: resblocks.1.add.1, alpha: 0.1}
  - {name: resblocks.1.convs1.2, op: conv, from: resblocks.1.act.2, out_channels: 256, kernel: 7,
     padding: 15, dilation: 5, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.1.convs2.2, op: conv, from: resblocks.1.convs1.2, out_channels: 256, kernel: 7,
     padding: 3, bias: true}
  - {name: resblocks.1.add.2, op: add, from: [resblocks.1.convs2.2, resblocks.1.add.1]}
  - {name: resblocks.2.convs1.0, op: conv, from: ups.0.act, out_channels: 256, kernel: 11,
     padding: 5, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.2.convs2.0, op: conv, from: resblocks.2.convs1.0, out_channels: 256,
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.2.add.0, op: add, from: [resblocks.2.convs2.0, ups.0]}
  - {name: resblocks.2.act.1, op: leaky_relu, from: resblocks.2.add.0, alpha: 0.1}
  - {name: resblocks.2.convs1.1, op: conv, from: resblocks.2.act.1, out_channels: 256, kernel: 11,
     padding: 15, dilation: 3, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.2.convs2.1, op: conv, from: resblocks.2.convs1.1, out_channels: 256,
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.2.add.1, op: add, from: [resblocks.2.convs2.1, resblocks.2.add.0]}
  - {name: resblocks.2.act.2, op: leaky_relu, from: resblocks.2.add.1, alpha: 0.1}
  - {name: resblocks.2.convs1.2, op: conv, from: resblocks.2.act.2, out_channels: 256, kernel: 11,
     padding: 25, dilation: 5, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.2.convs2.2, op: conv, from: resblocks.2.convs1.2, out_channels: 256,
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.2.add.2, op: add, from: [resblocks.2.convs2.2, resblocks.2.add.1]}
  - {name: mean.0, op: mean, from: [resblocks.0.add.2, resblocks.1.add.2, resblocks.2.add.2],
     activation: leaky_relu, alpha: 0.1}

  - {name: ups.1, op: conv_transpose, from: mean.0, out_channels: 128, kernel: 16, stride: 8,
     padding: 4, bias: true}
  - {name: ups.1.act, op: leaky_relu, from: ups.1, alpha: 0.1}
  - {name: resblocks.3.convs1.0, op: conv, from: ups.1.act, out_channels: 128, kernel: 3,
     padding: 1, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.3.convs2.0, op: conv, from: resblocks.3.convs1.0, out_channels: 128, kernel: 3,
     padding: 1, bias: true}
  - {name: resblocks.3.add.0, op: add, from: [resblocks.3.convs2.0, ups.1]}
  - {name: resblocks.3.act.1, op: leaky_relu, from: resblocks.3.add.0, alpha: 0.1}
  - {name: resblocks.3.convs1.1, op: conv, from: resblocks.3.act.1, out_channels: 128, kernel: 3,
     padding: 3, dilation: 3, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.3.convs2.1, op: conv, from: resblocks.3.convs1.1, out_channels: 128, kernel: 3,
     padding: 1, bias: true}
  - {name: resblocks.3.add.1, op: add, from: [resblocks.3.convs2.1, resblocks.3.add.0]}
  - {name: resblocks.3.act.2, op: leaky_relu, from: resblocks.3.add.1, alpha: 0.1}
  - {name: resblocks.3.convs1.2, op: conv, from: resblocks.3.act.2, out_channels: 128, kernel: 3,
     padding: 5, dilation: 5, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.3.convs2.2, op: conv, from: resblocks.3.convs1.2, out_channels: 128, kernel: 3,
     padding: 1, bias: true}
  - {name: resblocks.3.add.2, op: add, from: [resblocks.3.convs2.2, resblocks.3.add.1]}
  - {name: resblocks.4.convs1.0, op: conv, from: ups.1.act, out_channels: 128, kernel: 7,
     padding: 3, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.4.convs2.0, op: conv, from: resblocks.4.convs1.0, out_channels: 128, kernel: 7,
     padding: 3, bias: true}
  - {name: resblocks.4.add.0, op: add, from: [resblocks.4.convs2.0, ups.1]}
  - {name: resblocks.4.act.1, op: leaky_relu, from: resblocks.4.add.0, alpha: 0.1}
  - {name: resblocks.4.convs1.1, op: conv, from: resblocks.4.act.1, out_channels: 128, kernel: 7,
     padding: 9, dilation: 3, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.4.convs2.1, op: conv, from: resblocks.4.convs1.1, out_channels: 128, kernel: 7,
     padding: 3, bias: true}
  - {name: resblocks.4.add.1, op: add, from: [resblocks.4.convs2.1, resblocks.4.add.0]}
  - {name: resblocks.4.act.2, op: leaky_relu, from: resblocks.4.add.1, alpha: 0.1}
  - {name: resblocks.4.convs1.2, op: conv, from: resblocks.4.act.2, out_channels: 128, kernel: 7,
     padding: 15, dilation: 5, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.4.convs2.2, op: conv, from: resblocks.4.convs1.2, out_channels: 128, kernel: 7,
     padding: 3, bias: true}
  - {name: resblocks.4.add.2, op: add, from: [resblocks.4.convs2.2, resblocks.4.add.1]}
  - {name: resblocks.5.convs1.0, op: conv, from: ups.1.act, out_channels: 128, kernel: 11,
     padding: 5, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.5.convs2.0, op: conv, from: resblocks.5.convs1.0, out_channels: 128,
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.5.add.0, op: add, from: [resblocks.5.convs2.0, ups.1]}
  - {name: resblocks.5.act.1, op: leaky_relu, from: resblocks.5.add.0, alpha: 0.1}
  - {name: resblocks.5.convs1.1, op: conv, from: resblocks.5.act.1, out_channels: 128, kernel: 11,
     padding: 15, dilation: 3, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.5.convs2.1, op: conv, from: resblocks.5.convs1.1, out_channels: 128,
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.5.add.1, op: add, from: [resblocks.5.convs2.1, resblocks.5.add.0]}
  - {name: resblocks.5.act.2, op: leaky_relu, from: resblocks.5.add.1, alpha: 0.1}
  - {name: resblocks.5.convs1.2, op: conv, from: resblocks.5.act.2, out_channels: 128, kernel: 11,
     padding: 25, dilation: 5, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.5.convs2.2, op: conv, from: resblocks.5.convs1.2, out_channels: 128,
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.5.add.2, op: add, from: [resblocks.5.convs2.2, resblocks.5.add.1]}
  - {name: mean.1, op: mean, from: [resblocks.3.add.2, resblocks.4.add.2, resblocks.5.add.2],
     activation: leaky_relu, alpha: 0.1}

  - {name: ups.2, op: conv_transpose, from: mean.1, out_channels: 64, kernel: 4, stride: 2,
     padding: 1, bias: true}
  - {name: ups.2.act, op: leaky_relu, from: ups.2, alpha: 0.1}
  - {name: resblocks.6.convs1.0, op: conv, from: ups.2.act, out_channels: 64, kernel: 3, padding: 1,
     bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.6.convs2.0, op: conv, from: resblocks.6.convs1.0, out_channels: 64, kernel: 3,
     padding: 1, bias: true}
  - {name: resblocks.6.add.0, op: add, from: [resblocks.6.convs2.0, ups.2]}
  - {name: resblocks.6.act.1, op: leaky_relu, from: resblocks.6.add.0, alpha: 0.1}
  - {name: resblocks.6.convs1.1, op: conv, from: resblocks.6.act.1, out_channels: 64, kernel: 3,
     padding: 3, dilation: 3, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.6.convs2.1, op: conv, from: resblocks.6.convs1.1, out_channels: 64, kernel: 3,
     padding: 1, bias: true}
  - {name: resblocks.6.add.1, op: add, from: [resblocks.6.convs2.1, resblocks.6.add.0]}
  - {name: resblocks.6.act.2, op: leaky_relu, from: resblocks.6.add.1, alpha: 0.1}
  - {name: resblocks.6.convs1.2, op: conv, from: resblocks.6.act.2, out_channels: 64, kernel: 3,
     padding: 5, dilation: 5, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.6.convs2.2, op: conv, from: resblocks.6.convs1.2, out_channels: 64, kernel: 3,
     padding: 1, bias: true}
  - {name: resblocks.6.add.2, op: add, from: [resblocks.6.convs2.2, resblocks.6.add.1]}
  - {name: resblocks.7.convs1.0, op: conv, from: ups.2.act, out_channels: 64, kernel: 7, padding: 3,
     bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.7.convs2.0, op: conv, from: resblocks.7.convs1.0, out_channels: 64, kernel: 7,
     padding: 3, bias: true}
  - {name: resblocks.7.add.0, op: add, from: [resblocks.7.convs2.0, ups.2]}
  - {name: resblocks.7.act.1, op: leaky_relu, from: resblocks.7.add.0, alpha: 0.1}
  - {name: resblocks.7.convs1.1, op: conv, from: resblocks.7.act.1, out_channels: 64, kernel: 7,
     padding: 9, dilation: 3, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.7.convs2.1, op: conv, from: resblocks.7.convs1.1, out_channels: 64, kernel: 7,
     padding: 3, bias: true}
  - {name: resblocks.7.add.1, op: add, from: [resblocks.7.convs2.1, resblocks.7.add.0]}
  - {name: resblocks.7.act.2, op: leaky_relu, from: resblocks.7.add.1, alpha: 0.1}
  - {name: resblocks.7.convs1.2, op: conv, from: resblocks.7.act.2, out_channels: 64, kernel: 7,
     padding: 15, dilation: 5, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.7.convs2.2, op: conv, from: resblocks.7.convs1.2, out_channels: 64, kernel: 7,
     padding: 3, bias: true}
  - {name: resblocks.7.add.2, op: add, from: [resblocks.7.convs2.2, resblocks.7.add.1]}
  - {name: resblocks.8.convs1.0, op: conv, from: ups.2.act, out_channels: 64, kernel: 11,
     padding: 5, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.8.convs2.0, op: conv, from: resblocks.8.convs1.0, out_channels: 64, kernel: 11,
     padding: 5, bias: true}
  - {name: resblocks.8.add.0, op: add, from: [resblocks.8.convs2.0, ups.2]}
  - {name: resblocks.8.act.1, op: leaky_relu, from: resblocks.8.add.0, alpha: 0.1}
  - {name: resblocks.8.convs1.1, op: conv, from: resblocks.8.act.1, out_channels: 64, kernel: 11,
     padding: 15, dilation: 3, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.8.convs2.1, op: conv, from: resblocks.8.convs1.1, out_channels: 64, kernel: 11,
     padding: 5, bias: true}
  - {name: resblocks.8.add.1, op: add, from: [resblocks.8.convs2.1, resblocks.8.add.0]}
  - {name: resblocks.8.act.2, op: leaky_relu, from: resblocks.8.add.1, alpha: 0.1}
  - {name: resblocks.8.convs1.2, op: conv, from: resblocks.8.act.2, out_channels: 64, kernel: 11,
     padding: 25, dilation: 5, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.8.convs2.2, op: conv, from: resblocks.8.convs1.2, out_channels: 64, kernel: 11,
     padding: 5, bias: true}
  - {name: resblocks.8.add.2, op: add, from: [resblocks.8.convs2.2, resblocks.8.add.1]}
  - {name: mean.2, op: mean, from: [resblocks.6.add.2, resblocks.7.add.2, resblocks.8.add.2],
     activation: leaky_relu, alpha: 0.1}

  - {name: ups.3, op: conv_transpose, from: mean.2, out_channels: 32, kernel: 4, stride: 2,
     padding: 1, bias: true}
  - {name: ups.3.act, op: leaky_relu, from: ups.3, alpha: 0.1}
  - {name: resblocks.9.convs1.0, op: conv, from: ups.3.act, out_channels: 32, kernel: 3, padding: 1,
     bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.9.convs2.0, op: conv, from: resblocks.9.convs1.0, out_channels: 32, kernel: 3,
     padding: 1, bias: true}
  - {name: resblocks.9.add.0, op: add, from: [resblocks.9.convs2.0, ups.3]}
  - {name: resblocks.9.act.1, op: leaky_relu, from: resblocks.9.add.0, alpha: 0.1}
  - {name: resblocks.9.convs1.1, op: conv, from: resblocks.9.act.1, out_channels: 32, kernel: 3,
     padding: 3, dilation: 3, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.9.convs2.1, op: conv, from: resblocks.9.convs1.1, out_channels: 32, kernel: 3,
     padding: 1, bias: true}
  - {name: resblocks.9.add.1, op: add, from: [resblocks.9.convs2.1, resblocks.9.add.0]}
  - {name: resblocks.9.act.2, op: leaky_relu, from: resblocks.9.add.1, alpha: 0.1}
  - {name: resblocks.9.convs1.2, op: conv, from: resblocks.9.act.2, out_channels: 32, kernel: 3,
     padding: 5, dilation: 5, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.9.convs2.2, op: conv, from: resblocks.9.convs1.2, out_channels: 32, kernel: 3,
     padding: 1, bias: true}
  - {name: resblocks.9.add.2, op: add, from: [resblocks.9.convs2.2, resblocks.9.add.1]}
  - {name: resblocks.10.convs1.0, op: conv, from: ups.3.act, out_channels: 32, kernel: 7,
     padding: 3, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.10.convs2.0, op: conv, from: resblocks.10.convs1.0, out_channels: 32,
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.10.add.0, op: add, from: [resblocks.10.convs2.0, ups.3]}
  - {name: resblocks.10.act.1, op: leaky_relu, from: resblocks.10.add.0, alpha: 0.1}
  - {name: resblocks.10.convs1.1, op: conv, from: resblocks.10.act.1, out_channels: 32, kernel: 7,
     padding: 9, dilation: 3, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.10.convs2.1, op: conv, from: resblocks.10.convs1.1, out_channels: 32,
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.10.add.1, op: add, from: [resblocks.10.convs2.1, resblocks.10.add.0]}
  - {name: resblocks.10.act.2, op: leaky_relu, from: resblocks.10.add.1, alpha: 0.1}
  - {name: resblocks.10.convs1.2, op: conv, from: resblocks.10.act.2, out_channels: 32, kernel: 7,
     padding: 15, dilation: 5, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.10.convs2.2, op: conv, from: resblocks.10.convs1.2, out_channels: 32,
     kernel: 7, padding: 3, bias: true}
  - {name: resblocks.10.add.2, op: add, from: [resblocks.10.convs2.2, resblocks.10.add.1]}
  - {name: resblocks.11.convs1.0, op: conv, from: ups.3.act, out_channels: 32, kernel: 11,
     padding: 5, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.11.convs2.0, op: conv, from: resblocks.11.convs1.0, out_channels: 32,
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.11.add.0, op: add, from: [resblocks.11.convs2.0, ups.3]}
  - {name: resblocks.11.act.1, op: leaky_relu, from: resblocks.11.add.0, alpha: 0.1}
  - {name: resblocks.11.convs1.1, op: conv, from: resblocks.11.act.1, out_channels: 32, kernel: 11,
     padding: 15, dilation: 3, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.11.convs2.1, op: conv, from: resblocks.11.convs1.1, out_channels: 32,
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.11.add.1, op: add, from: [resblocks.11.convs2.1, resblocks.11.add.0]}
  - {name: resblocks.11.act.2, op: leaky_relu, from: resblocks.11.add.1, alpha: 0.1}
  - {name: resblocks.11.convs1.2, op: conv, from: resblocks.11.act.2, out_channels: 32, kernel: 11,
     padding: 25, dilation: 5, bias: true, activation: leaky_relu, alpha: 0.1}
  - {name: resblocks.11.convs2.2, op: conv, from: resblocks.11.convs1.2, out_channels: 32,
     kernel: 11, padding: 5, bias: true}
  - {name: resblocks.11.add.2, op: add, from: [resblocks.11.convs2.2, resblocks.11.add.1]}
  - {name: mean.3, op: mean, from: [resblocks.9.add.2, resblocks.10.add.2, resblocks.11.add.2],
     activation: leaky_relu, alpha: 0.01}

  - {name: conv_post, op: conv, from: mean.3, out_channels: 1, kernel: 7, padding: 3, bias: true,
     activation: tanh}
