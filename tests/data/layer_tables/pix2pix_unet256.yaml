name: pix2pix_unet256
layers:
  - {name: down1, op: conv, in_channels: 3, out_channels: 64, input: [256, 256], kernel: 4,
     stride: 2, padding: 1}
  - {name: down2, op: conv, in_channels: 64, out_channels: 128, input: [128, 128], kernel: 4,
     stride: 2, padding: 1}
  - {name: down3, op: conv, in_channels: 128, out_channels: 256, input: [64, 64], kernel: 4,
     stride: 2, padding: 1}
  - {name: down4, op: conv, in_channels: 256, out_channels: 512, input: [32, 32], kernel: 4,
     stride: 2, padding: 1}
  - {name: down5, op: conv, in_channels: 512, out_channels: 512, input: [16, 16], kernel: 4,
     stride: 2, padding: 1}
  - {name: down6, op: conv, in_channels: 512, out_channels: 512, input: [8, 8], kernel: 4,
     stride: 2, padding: 1}
  - {name: down7, op: conv, in_channels: 512, out_channels: 512, input: [4, 4], kernel: 4,
     stride: 2, padding: 1}
  - {name: down8, op: conv, in_channels: 512, out_channels: 512, input: [2, 2], kernel: 4,
     stride: 2, padding: 1}
  - {name: up8, op: conv_transpose, in_channels: 512, out_channels: 512, input: [1, 1], kernel: 4,
     stride: 2, padding: 1}
  - {name: up7, op: conv_transpose, in_channels: 1024, out_channels: 512, input: [2, 2], kernel: 4,
     stride: 2, padding: 1}
  - {name: up6, op: conv_transpose, in_channels: 1024, out_channels: 512, input: [4, 4], kernel: 4,
     stride: 2, padding: 1}
  - {name: up5, op: conv_transpose, in_channels: 1024, out_channels: 512, input: [8, 8], kernel: 4,
     stride: 2, padding: 1}
  - {name: up4, op: conv_transpose, in_channels: 1024, out_channels: 256, input: [16, 16],
     kernel: 4, stride: 2, padding: 1}
  - {name: up3, op: conv_transpose, in_channels: 512, out_channels: 128, input: [32, 32],
     kernel: 4, stride: 2, padding: 1}
  - {name: up2, op: conv_transpose, in_channels: 256, out_channels: 64, input: [64, 64], kernel: 4,
     stride: 2, padding: 1}
  - {name: up1, op: conv_transpose, in_channels: 128, out_channels: 3, input: [128, 128],
     kernel: 4, stride: 2, padding: 1, bias: true}
