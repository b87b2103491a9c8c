name: sam_mask_decoder
layers:
  - {name: transformer.layers.0.self_attn.q_proj, op: linear, m: 7, k: 256, n: 256, bias: true}
  - {name: transformer.layers.0.self_attn.k_proj, op: linear, m: 7, k: 256, n: 256, bias: true}
  - {name: transformer.layers.0.self_attn.v_proj, op: linear, m: 7, k: 256, n: 256, bias: true}
  - {name: transformer.layers.0.self_attn.matmul, op: matmul, batch: 8, m: 7, k: 32, n: 7}
  - {name: transformer.layers.0.self_attn.matmul_call2, op: matmul, batch: 8, m: 7, k: 7, n: 32}
  - {name: transformer.layers.0.self_attn.out_proj, op: linear, m: 7, k: 256, n: 256, bias: true}
  - {name: transformer.layers.0.cross_attn_token_to_image.q_proj, op: linear, m: 7, k: 256, n: 128,
     bias: true}
  - {name: transformer.layers.0.cross_attn_token_to_image.k_proj, op: linear, m: 4096, k: 256,
     n: 128, bias: true}
  - {name: transformer.layers.0.cross_attn_token_to_image.v_proj, op: linear, m: 4096, k: 256,
     n: 128, bias: true}
  - {name: transformer.layers.0.cross_attn_token_to_image.matmul, op: matmul, batch: 8, m: 7,
     k: 16, n: 4096}
  - {name: transformer.layers.0.cross_attn_token_to_image.matmul_call2, op: matmul, batch: 8, m: 7,
     k: 4096, n: 16}
  - {name: transformer.layers.0.cross_attn_token_to_image.out_proj, op: linear, m: 7, k: 128,
     n: 256, bias: true}
  - {name: transformer.layers.0.mlp.lin1, op: linear, m: 7, k: 256, n: 2048, bias: true}
  - {name: transformer.layers.0.mlp.lin2, op: linear, m: 7, k: 2048, n: 256, bias: true}
  - {name: transformer.layers.0.cross_attn_image_to_token.q_proj, op: linear, m: 4096, k: 256,
     n: 128, bias: true}
  - {name: transformer.layers.0.cross_attn_image_to_token.k_proj, op: linear, m: 7, k: 256, n: 128,
     bias: true}
  - {name: transformer.layers.0.cross_attn_image_to_token.v_proj, op: linear, m: 7, k: 256, n: 128,
     bias: true}
  - {name: transformer.layers.0.cross_attn_image_to_token.matmul, op: matmul, batch: 8, m: 4096,
     k: 16, n: 7}
  - {name: transformer.layers.0.cross_attn_image_to_token.matmul_call2, op: matmul, batch: 8,
     m: 4096, k: 7, n: 16}
  - {name: transformer.layers.0.cross_attn_image_to_token.out_proj, op: linear, m: 4096, k: 128,
     n: 256, bias: true}
  - {name: transformer.layers.1.self_attn.q_proj, op: linear, m: 7, k: 256, n: 256, bias: true}
  - {name: transformer.layers.1.self_attn.k_proj, op: linear, m: 7, k: 256, n: 256, bias: true}
  - {name: transformer.layers.1.self_attn.v_proj, op: linear, m: 7, k: 256, n: 256, bias: true}
  - {name: transformer.layers.1.self_attn.matmul, op: matmul, batch: 8, m: 7, k: 32, n: 7}
  - {name: transformer.layers.1.self_attn.matmul_call2, op: matmul, batch: 8, m: 7, k: 7, n: 32}
  - {name: transformer.layers.1.self_attn.out_proj, op: linear, m: 7, k: 256, n: 256, bias: true}
  - {name: transformer.layers.1.cross_attn_token_to_image.q_proj, op: linear, m: 7, k: 256, n: 128,
     bias: true}
  - {name: transformer.layers.1.cross_attn_token_to_image.k_proj, op: linear, m: 4096, k: 256,
     n: 128, bias: true}
  - {name: transformer.layers.1.cross_attn_token_to_image.v_proj, op: linear, m: 4096, k: 256,
     n: 128, bias: true}
  - {name: transformer.layers.1.cross_attn_token_to_image.matmul, op: matmul, batch: 8, m: 7,
     k: 16, n: 4096}
  - {name: transformer.layers.1.cross_attn_token_to_image.matmul_call2, op: matmul, batch: 8, m: 7,
     k: 4096, n: 16}
  - {name: transformer.layers.1.cross_attn_token_to_image.out_proj, op: linear, m: 7, k: 128,
     n: 256, bias: true}
  - {name: transformer.layers.1.mlp.lin1, op: linear, m: 7, k: 256, n: 2048, bias: true}
  - {name: transformer.layers.1.mlp.lin2, op: linear, m: 7, k: 2048, n: 256, bias: true}
  - {name: transformer.layers.1.cross_attn_image_to_token.q_proj, op: linear, m: 4096, k: 256,
     n: 128, bias: true}
  - {name: transformer.layers.1.cross_attn_image_to_token.k_proj, op: linear, m: 7, k: 256, n: 128,
     bias: true}
  - {name: transformer.layers.1.cross_attn_image_to_token.v_proj, op: linear, m: 7, k: 256, n: 128,
     bias: true}
  - {name: transformer.layers.1.cross_attn_image_to_token.matmul, op: matmul, batch: 8, m: 4096,
     k: 16, n: 7}
  - {name: transformer.layers.1.cross_attn_image_to_token.matmul_call2, op: matmul, batch: 8,
     m: 4096, k: 7, n: 16}
  - {name: transformer.layers.1.cross_attn_image_to_token.out_proj, op: linear, m: 4096, k: 128,
     n: 256, bias: true}
  - {name: transformer.final_attn_token_to_image.q_proj, op: linear, m: 7, k: 256, n: 128,
     bias: true}
  - {name: transformer.final_attn_token_to_image.k_proj, op: linear, m: 4096, k: 256, n: 128,
     bias: true}
  - {name: transformer.final_attn_token_to_image.v_proj, op: linear, m: 4096, k: 256, n: 128,
     bias: true}
  - {name: transformer.final_attn_token_to_image.matmul, op: matmul, batch: 8, m: 7, k: 16,
     n: 4096}
  - {name: transformer.final_attn_token_to_image.matmul_call2, op: matmul, batch: 8, m: 7, k: 4096,
     n: 16}
  - {name: transformer.final_attn_token_to_image.out_proj, op: linear, m: 7, k: 128, n: 256,
     bias: true}
  - {name: output_upscaling.0, op: conv_transpose, in_channels: 256, out_channels: 64,
     input: [64, 64], kernel: 2, stride: 2, bias: true}
  - {name: output_upscaling.3, op: conv_transpose, in_channels: 64, out_channels: 32,
     input: [128, 128], kernel: 2, stride: 2, bias: true}
  - {name: output_hypernetworks_mlps.0.layers.0, op: linear, m: 1, k: 256, n: 256, bias: true}
  - {name: output_hypernetworks_mlps.0.layers.1, op: linear, m: 1, k: 256, n: 256, bias: true}
  - {name: output_hypernetworks_mlps.0.layers.2, op: linear, m: 1, k: 256, n: 32, bias: true}
  - {name: output_hypernetworks_mlps.1.layers.0, op: linear, m: 1, k: 256, n: 256, bias: true}
  - {name: output_hypernetworks_mlps.1.layers.1, op: linear, m: 1, k: 256, n: 256, bias: true}
  - {name: output_hypernetworks_mlps.1.layers.2, op: linear, m: 1, k: 256, n: 32, bias: true}
  - {name: output_hypernetworks_mlps.2.layers.0, op: linear, m: 1, k: 256, n: 256, bias: true}
  - {name: output_hypernetworks_mlps.2.layers.1, op: linear, m: 1, k: 256, n: 256, bias: true}
  - {name: output_hypernetworks_mlps.2.layers.2, op: linear, m: 1, k: 256, n: 32, bias: true}
  - {name: output_hypernetworks_mlps.3.layers.0, op: linear, m: 1, k: 256, n: 256, bias: true}
  - {name: output_hypernetworks_mlps.3.layers.1, op: linear, m: 1, k: 256, n: 256, bias: true}
  - {name: output_hypernetworks_mlps.3.layers.2, op: linear, m: 1, k: 256, n: 32, bias: true}
  - {name: matmul, op: matmul, m: 4, k: 32, n: 65536}
  - {name: iou_prediction_head.layers.0, op: linear, m: 1, k: 256, n: 256, bias: true}
  - {name: iou_prediction_head.layers.1, op: linear, m: 1, k: 256, n: 256, bias: true}
  - {name: iou_prediction_head.layers.2, op: linear, m: 1, k: 256, n: 4, bias: true}
