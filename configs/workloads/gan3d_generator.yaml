# 3D-GAN generator: from 200 numbers to 64x64x64 voxels
#
# From rimchang/3DGAN-Pytorch@edfa290, 3D_GAN/model.py, a third-party version. Batch norms are
# folded into the weights before them, and their offsets are left out.
name: gan3d_generator
layers:
  - {name: noise, op: input, shape: [1, 200, 1, 1, 1]}
  - {name: layer1.0, op: conv_transpose, from: noise, out_channels: 512, kernel: 4, stride: 2,
     activation: relu}
  - {name: layer2.0, op: conv_transpose, from: layer1.0, out_channels: 256, kernel: 4, stride: 2,
     padding: 1, activation: relu}
  - {name: layer3.0, op: conv_transpose, from: layer2.0, out_channels: 128, kernel: 4, stride: 2,
     padding: 1, activation: relu}
  - {name: layer4.0, op: conv_transpose, from: layer3.0, out_channels: 64, kernel: 4, stride: 2,
     padding: 1, activation: relu}
  - {name: layer5.0, op: conv_transpose, from: layer4.0, out_channels: 1, kernel: 4, stride: 2,
     padding: 1, activation: sigmoid}
