# pix2pix generator: a U-Net on a 256x256 image
#
# From junyanz/pytorch-CycleGAN-and-pix2pix@000f298, models/networks.py. The layer names are ours.
# Batch norms are folded into the weights before them, and their offsets are left out. Dropout is
# left out.
name: pix2pix_unet256
layers:
  - {name: image, op: input, shape: [1, 3, 256, 256]}
  - {name: down1, op: conv, from: image, out_channels: 64, kernel: 4, stride: 2, padding: 1,
     activation: leaky_relu, alpha: 0.2}
  - {name: down2, op: conv, from: down1, out_channels: 128, kernel: 4, stride: 2, padding: 1,
     activation: leaky_relu, alpha: 0.2}
  - {name: down3, op: conv, from: down2, out_channels: 256, kernel: 4, stride: 2, padding: 1,
     activation: leaky_relu, alpha: 0.2}
  - {name: down4, op: conv, from: down3, out_channels: 512, kernel: 4, stride: 2, padding: 1,
     activation: leaky_relu, alpha: 0.2}
  - {name: down5, op: conv, from: down4, out_channels: 512, kernel: 4, stride: 2, padding: 1,
     activation: leaky_relu, alpha: 0.2}
  - {name: down6, op: conv, from: down5, out_channels: 512, kernel: 4, stride: 2, padding: 1,
     activation: leaky_relu, alpha: 0.2}
  - {name: down7, op: conv, from: down6, out_channels: 512, kernel: 4, stride: 2, padding: 1,
     activation: leaky_relu, alpha: 0.2}
  - {name: down8, op: conv, from: down7, out_channels: 512, kernel: 4, stride: 2, padding: 1,
     activation: relu}

  - {name: up8, op: conv_transpose, from: down8, out_channels: 512, kernel: 4, stride: 2,
     padding: 1}
  - {name: concat7, op: concat, from: [down7, up8], axis: 1, activation: relu}
  - {name: up7, op: conv_transpose, from: concat7, out_channels: 512, kernel: 4, stride: 2,
     padding: 1}
  - {name: concat6, op: concat, from: [down6, up7], axis: 1, activation: relu}
  - {name: up6, op: conv_transpose, from: concat6, out_channels: 512, kernel: 4, stride: 2,
     padding: 1}
  - {name: concat5, op: concat, from: [down5, up6], axis: 1, activation: relu}
  - {name: up5, op: conv_transpose, from: concat5, out_channels: 512, kernel: 4, stride: 2,
     padding: 1}
  - {name: concat4, op: concat, from: [down4, up5], axis: 1, activation: relu}
  - {name: up4, op: conv_transpose, from: concat4, out_channels: 256, kernel: 4, stride: 2,
     padding: 1}
  - {name: concat3, op: concat, from: [down3, up4], axis: 1, activation: relu}
  - {name: up3, op: conv_transpose, from: concat3, out_channels: 128, kernel: 4, stride: 2,
     padding: 1}
  - {name: concat2, op: concat, from: [down2, up3], axis: 1, activation: relu}
  - {name: up2, op: conv_transpose, from: concat2, out_channels: 64, kernel: 4, stride: 2,
     padding: 1}
  - {name: concat1, op: concat, from: [down1, up2], axis: 1, activation: relu}
  - {name: up1, op: conv_transpose, from: concat1, out_channels: 3, kernel: 4, stride: 2,
     padding: 1, bias: true, activation: tanh}
