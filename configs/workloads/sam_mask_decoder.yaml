# Segment Anything mask decoder: attention and upscaling for one point prompt
#
# From facebookresearch/segment-anything@dca509f, segment_anything/modeling/mask_decoder.py and
# transformer.py. An attention's batch is its 8 heads; matmul gives its scores, and matmul_call2
# applies them. A sum that the code makes twice is made once. All four masks are outputs.
name: sam_mask_decoder
layers:
  - {name: image_embeddings, op: input, shape: [1, 256, 64, 64]}
  - {name: image_pe, op: input, shape: [1, 256, 64, 64]}
  - {name: dense_prompt, op: input, shape: [1, 256, 64, 64]}
  - {name: sparse_prompt, op: input, shape: [1, 2, 256]}
  - {name: output_tokens, op: constant, shape: [1, 5, 256]}
  - {name: tokens, op: concat, from: [output_tokens, sparse_prompt], axis: 1}
  - {name: image, op: add, from: [image_embeddings, dense_prompt]}
  - {name: pixels.flat, op: reshape, from: image, shape: [1, 256, 4096]}
  - {name: pixels, op: transpose, from: pixels.flat, perm: [0, 2, 1]}
  - {name: pixel_pe.flat, op: reshape, from: image_pe, shape: [1, 256, 4096]}
  - {name: pixel_pe, op: transpose, from: pixel_pe.flat, perm: [0, 2, 1]}

  - {name: transformer.layers.0.self_attn.q_proj, op: linear, from: tokens, n: 256, bias: true}
  - {name: transformer.layers.0.self_attn.k_proj, op: linear, from: tokens, n: 256, bias: true}
  - {name: transformer.layers.0.self_attn.v_proj, op: linear, from: tokens, n: 256, bias: true}
  - {name: self0.q.split, op: reshape, from: transformer.layers.0.self_attn.q_proj,
     shape: [-1, 8, 32]}
  - {name: self0.q, op: transpose, from: self0.q.split, perm: [1, 0, 2]}
  - {name: self0.k.split, op: reshape, from: transformer.layers.0.self_attn.k_proj,
     shape: [-1, 8, 32]}
  - {name: self0.k, op: transpose, from: self0.k.split, perm: [1, 2, 0]}
  - {name: self0.v.split, op: reshape, from: transformer.layers.0.self_attn.v_proj,
     shape: [-1, 8, 32]}
  - {name: self0.v, op: transpose, from: self0.v.split, perm: [1, 0, 2]}
  - {name: transformer.layers.0.self_attn.matmul, op: matmul, from: [self0.q, self0.k]}
  - {name: self0.scaled, op: div, from: [transformer.layers.0.self_attn.matmul, 5.656854]}
  - {name: self0.softmax, op: softmax, from: self0.scaled}
  - {name: transformer.layers.0.self_attn.matmul_call2, op: matmul, from: [self0.softmax, self0.v]}
  - {name: self0.heads, op: transpose, from: transformer.layers.0.self_attn.matmul_call2,
     perm: [1, 0, 2]}
  - {name: transformer.layers.0.self_attn.out_proj, op: linear, from: self0.heads, m: 7, k: 256,
     n: 256, bias: true}
  - {name: self0.norm, op: layer_normalization, from: transformer.layers.0.self_attn.out_proj}

  - {name: to_image0.tokens, op: add, from: [self0.norm, tokens]}
  - {name: to_image0.pixels, op: add, from: [pixels, pixel_pe]}
  - {name: transformer.layers.0.cross_attn_token_to_image.q_proj, op: linear,
     from: to_image0.tokens, n: 128, bias: true}
  - {name: transformer.layers.0.cross_attn_token_to_image.k_proj, op: linear,
     from: to_image0.pixels, n: 128, bias: true}
  - {name: transformer.layers.0.cross_attn_token_to_image.v_proj, op: linear, from: pixels, n: 128,
     bias: true}
  - {name: to_image0.q.split, op: reshape,
     from: transformer.layers.0.cross_attn_token_to_image.q_proj, shape: [-1, 8, 16]}
  - {name: to_image0.q, op: transpose, from: to_image0.q.split, perm: [1, 0, 2]}
  - {name: to_image0.k.split, op: reshape,
     from: transformer.layers.0.cross_attn_token_to_image.k_proj, shape: [-1, 8, 16]}
  - {name: to_image0.k, op: transpose, from: to_image0.k.split, perm: [1, 2, 0]}
  - {name: to_image0.v.split, op: reshape,
     from: transformer.layers.0.cross_attn_token_to_image.v_proj, shape: [-1, 8, 16]}
  - {name: to_image0.v, op: transpose, from: to_image0.v.split, perm: [1, 0, 2]}
  - {name: transformer.layers.0.cross_attn_token_to_image.matmul, op: matmul,
     from: [to_image0.q, to_image0.k]}
  - {name: to_image0.scaled, op: div,
     from: [transformer.layers.0.cross_attn_token_to_image.matmul, 4]}
  - {name: to_image0.softmax, op: softmax, from: to_image0.scaled}
  - {name: transformer.layers.0.cross_attn_token_to_image.matmul_call2, op: matmul,
     from: [to_image0.softmax, to_image0.v]}
  - {name: to_image0.heads, op: transpose,
     from: transformer.layers.0.cross_attn_token_to_image.matmul_call2, perm: [1, 0, 2]}
  - {name: transformer.layers.0.cross_attn_token_to_image.out_proj, op: linear,
     from: to_image0.heads, m: 7, k: 128, n: 256, bias: true}
  - {name: to_image0.add, op: add,
     from: [self0.norm, transformer.layers.0.cross_attn_token_to_image.out_proj]}
  - {name: to_image0.norm, op: layer_normalization, from: to_image0.add}

  - {name: transformer.layers.0.mlp.lin1, op: linear, from: to_image0.norm, n: 2048, bias: true,
     activation: relu}
  - {name: transformer.layers.0.mlp.lin2, op: linear, from: transformer.layers.0.mlp.lin1, n: 256,
     bias: true}
  - {name: mlp0.add, op: add, from: [to_image0.norm, transformer.layers.0.mlp.lin2]}
  - {name: mlp0.norm, op: layer_normalization, from: mlp0.add}

  - {name: to_tokens0.tokens, op: add, from: [mlp0.norm, tokens]}
  - {name: transformer.layers.0.cross_attn_image_to_token.q_proj, op: linear,
     from: to_image0.pixels, n: 128, bias: true}
  - {name: transformer.layers.0.cross_attn_image_to_token.k_proj, op: linear,
     from: to_tokens0.tokens, n: 128, bias: true}
  - {name: transformer.layers.0.cross_attn_image_to_token.v_proj, op: linear, from: mlp0.norm,
     n: 128, bias: true}
  - {name: to_tokens0.q.split, op: reshape,
     from: transformer.layers.0.cross_attn_image_to_token.q_proj, shape: [-1, 8, 16]}
  - {name: to_tokens0.q, op: transpose, from: to_tokens0.q.split, perm: [1, 0, 2]}
  - {name: to_tokens0.k.split, op: reshape,
     from: transformer.layers.0.cross_attn_image_to_token.k_proj, shape: [-1, 8, 16]}
  - {name: to_tokens0.k, op: transpose, from: to_tokens0.k.split, perm: [1, 2, 0]}
  - {name: to_tokens0.v.split, op: reshape,
     from: transformer.layers.0.cross_attn_image_to_token.v_proj, shape: [-1, 8, 16]}
  - {name: to_tokens0.v, op: transpose, from: to_tokens0.v.split, perm: [1, 0, 2]}
  - {name: transformer.layers.0.cross_attn_image_to_token.matmul, op: matmul,
     from: [to_tokens0.q, to_tokens0.k]}
  - {name: to_tokens0.scaled, op: div,
     from: [transformer.layers.0.cross_attn_image_to_token.matmul, 4]}
  - {name: to_tokens0.softmax, op: softmax, from: to_tokens0.scaled}
  - {name: transformer.layers.0.cross_attn_image_to_token.matmul_call2, op: matmul,
     from: [to_tokens0.softmax, to_tokens0.v]}
  - {name: to_tokens0.heads, op: transpose,
     from: transformer.layers.0.cross_attn_image_to_token.matmul_call2, perm: [1, 0, 2]}
  - {name: transformer.layers.0.cross_attn_image_to_token.out_proj, op: linear,
     from: to_tokens0.heads, m: 4096, k: 128, n: 256, bias: true}
  - {name: to_tokens0.add, op: add,
     from: [pixels, transformer.layers.0.cross_attn_image_to_token.out_proj]}
  - {name: to_tokens0.norm, op: layer_normalization, from: to_tokens0.add}

  - {name: self1.tokens, op: add, from: [mlp0.norm, tokens]}
  - {name: transformer.layers.1.self_attn.q_proj, op: linear, from: self1.tokens, n: 256,
     bias: true}
  - {name: transformer.layers.1.self_attn.k_proj, op: linear, from: self1.tokens, n: 256,
     bias: true}
  - {name: transformer.layers.1.self_attn.v_proj, op: linear, from: mlp0.norm, n: 256, bias: true}
  - {name: self1.q.split, op: reshape, from: transformer.layers.1.self_attn.q_proj,
     shape: [-1, 8, 32]}
  - {name: self1.q, op: transpose, from: self1.q.split, perm: [1, 0, 2]}
  - {name: self1.k.split, op: reshape, from: transformer.layers.1.self_attn.k_proj,
     shape: [-1, 8, 32]}
  - {name: self1.k, op: transpose, from: self1.k.split, perm: [1, 2, 0]}
  - {name: self1.v.split, op: reshape, from: transformer.layers.1.self_attn.v_proj,
     shape: [-1, 8, 32]}
  - {name: self1.v, op: transpose, from: self1.v.split, perm: [1, 0, 2]}
  - {name: transformer.layers.1.self_attn.matmul, op: matmul, from: [self1.q, self1.k]}
  - {name: self1.scaled, op: div, from: [transformer.layers.1.self_attn.matmul, 5.656854]}
  - {name: self1.softmax, op: softmax, from: self1.scaled}
  - {name: transformer.layers.1.self_attn.matmul_call2, op: matmul, from: [self1.softmax, self1.v]}
  - {name: self1.heads, op: transpose, from: transformer.layers.1.self_attn.matmul_call2,
     perm: [1, 0, 2]}
  - {name: transformer.layers.1.self_attn.out_proj, op: linear, from: self1.heads, m: 7, k: 256,
     n: 256, bias: true}
  - {name: self1.add, op: add, from: [mlp0.norm, transformer.layers.1.self_attn.out_proj]}
  - {name: self1.norm, op: layer_normalization, from: self1.add}

  - {name: to_image1.tokens, op: add, from: [self1.norm, tokens]}
  - {name: to_image1.pixels, op: add, from: [to_tokens0.norm, pixel_pe]}
  - {name: transformer.layers.1.cross_attn_token_to_image.q_proj, op: linear,
     from: to_image1.tokens, n: 128, bias: true}
  - {name: transformer.layers.1.cross_attn_token_to_image.k_proj, op: linear,
     from: to_image1.pixels, n: 128, bias: true}
  - {name: transformer.layers.1.cross_attn_token_to_image.v_proj, op: linear, from: to_tokens0.norm,
     n: 128, bias: true}
  - {name: to_image1.q.split, op: reshape,
     from: transformer.layers.1.cross_attn_token_to_image.q_proj, shape: [-1, 8, 16]}
  - {name: to_image1.q, op: transpose, from: to_image1.q.split, perm: [1, 0, 2]}
  - {name: to_image1.k.split, op: reshape,
     from: transformer.layers.1.cross_attn_token_to_image.k_proj, shape: [-1, 8, 16]}
  - {name: to_image1.k, op: transpose, from: to_image1.k.split, perm: [1, 2, 0]}
  - {name: to_image1.v.split, op: reshape,
     from: transformer.layers.1.cross_attn_token_to_image.v_proj, shape: [-1, 8, 16]}
  - {name: to_image1.v, op: transpose, from: to_image1.v.split, perm: [1, 0, 2]}
  - {name: transformer.layers.1.cross_attn_token_to_image.matmul, op: matmul,
     from: [to_image1.q, to_image1.k]}
  - {name: to_image1.scaled, op: div,
     from: [transformer.layers.1.cross_attn_token_to_image.matmul, 4]}
  - {name: to_image1.softmax, op: softmax, from: to_image1.scaled}
  - {name: transformer.layers.1.cross_attn_token_to_image.matmul_call2, op: matmul,
     from: [to_image1.softmax, to_image1.v]}
  - {name: to_image1.heads, op: transpose,
     from: transformer.layers.1.cross_attn_token_to_image.matmul_call2, perm: [1, 0, 2]}
  - {name: transformer.layers.1.cross_attn_token_to_image.out_proj, op: linear,
     from: to_image1.heads, m: 7, k: 128, n: 256, bias: true}
  - {name: to_image1.add, op: add,
     from: [self1.norm, transformer.layers.1.cross_attn_token_to_image.out_proj]}
  - {name: to_image1.norm, op: layer_normalization, from: to_image1.add}

  - {name: transformer.layers.1.mlp.lin1, op: linear, from: to_image1.norm, n: 2048, bias: true,
     activation: relu}
  - {name: transformer.layers.1.mlp.lin2, op: linear, from: transformer.layers.1.mlp.lin1, n: 256,
     bias: true}
  - {name: mlp1.add, op: add, from: [to_image1.norm, transformer.layers.1.mlp.lin2]}
  - {name: mlp1.norm, op: layer_normalization, from: mlp1.add}

  - {name: to_tokens1.tokens, op: add, from: [mlp1.norm, tokens]}
  - {name: transformer.layers.1.cross_attn_image_to_token.q_proj, op: linear,
     from: to_image1.pixels, n: 128, bias: true}
  - {name: transformer.layers.1.cross_attn_image_to_token.k_proj, op: linear,
     from: to_tokens1.tokens, n: 128, bias: true}
  - {name: transformer.layers.1.cross_attn_image_to_token.v_proj, op: linear, from: mlp1.norm,
     n: 128, bias: true}
  - {name: to_tokens1.q.split, op: reshape,
     from: transformer.layers.1.cross_attn_image_to_token.q_proj, shape: [-1, 8, 16]}
  - {name: to_tokens1.q, op: transpose, from: to_tokens1.q.split, perm: [1, 0, 2]}
  - {name: to_tokens1.k.split, op: reshape,
     from: transformer.layers.1.cross_attn_image_to_token.k_proj, shape: [-1, 8, 16]}
  - {name: to_tokens1.k, op: transpose, from: to_tokens1.k.split, perm: [1, 2, 0]}
  - {name: to_tokens1.v.split, op: reshape,
     from: transformer.layers.1.cross_attn_image_to_token.v_proj, shape: [-1, 8, 16]}
  - {name: to_tokens1.v, op: transpose, from: to_tokens1.v.split, perm: [1, 0, 2]}
  - {name: transformer.layers.1.cross_attn_image_to_token.matmul, op: matmul,
     from: [to_tokens1.q, to_tokens1.k]}
  - {name: to_tokens1.scaled, op: div,
     from: [transformer.layers.1.cross_attn_image_to_token.matmul, 4]}
  - {name: to_tokens1.softmax, op: softmax, from: to_tokens1.scaled}
  - {name: transformer.layers.1.cross_attn_image_to_token.matmul_call2, op: matmul,
     from: [to_tokens1.softmax, to_tokens1.v]}
  - {name: to_tokens1.heads, op: transpose,
     from: transformer.layers.1.cross_attn_image_to_token.matmul_call2, perm: [1, 0, 2]}
  - {name: transformer.layers.1.cross_attn_image_to_token.out_proj, op: linear,
     from: to_tokens1.heads, m: 4096, k: 128, n: 256, bias: true}
  - {name: to_tokens1.add, op: add,
     from: [to_tokens0.norm, transformer.layers.1.cross_attn_image_to_token.out_proj]}
  - {name: to_tokens1.norm, op: layer_normalization, from: to_tokens1.add}

  - {name: final.tokens, op: add, from: [mlp1.norm, tokens]}
  - {name: final.pixels, op: add, from: [to_tokens1.norm, pixel_pe]}
  - {name: transformer.final_attn_token_to_image.q_proj, op: linear, from: final.tokens, n: 128,
     bias: true}
  - {name: transformer.final_attn_token_to_image.k_proj, op: linear, from: final.pixels, n: 128,
     bias: true}
  - {name: transformer.final_attn_token_to_image.v_proj, op: linear, from: to_tokens1.norm, n: 128,
     bias: true}
  - {name: final.q.split, op: reshape, from: transformer.final_attn_token_to_image.q_proj,
     shape: [-1, 8, 16]}
  - {name: final.q, op: transpose, from: final.q.split, perm: [1, 0, 2]}
  - {name: final.k.split, op: reshape, from: transformer.final_attn_token_to_image.k_proj,
     shape: [-1, 8, 16]}
  - {name: final.k, op: transpose, from: final.k.split, perm: [1, 2, 0]}
  - {name: final.v.split, op: reshape, from: transformer.final_attn_token_to_image.v_proj,
     shape: [-1, 8, 16]}
  - {name: final.v, op: transpose, from: final.v.split, perm: [1, 0, 2]}
  - {name: transformer.final_attn_token_to_image.matmul, op: matmul, from: [final.q, final.k]}
  - {name: final.scaled, op: div, from: [transformer.final_attn_token_to_image.matmul, 4]}
  - {name: final.softmax, op: softmax, from: final.scaled}
  - {name: transformer.final_attn_token_to_image.matmul_call2, op: matmul,
     from: [final.softmax, final.v]}
  - {name: final.heads, op: transpose, from: transformer.final_attn_token_to_image.matmul_call2,
     perm: [1, 0, 2]}
  - {name: transformer.final_attn_token_to_image.out_proj, op: linear, from: final.heads, m: 7,
     k: 128, n: 256, bias: true}
  - {name: final.add, op: add, from: [mlp1.norm, transformer.final_attn_token_to_image.out_proj]}
  - {name: final.norm, op: layer_normalization, from: final.add}

  # The norm is over each pixel's channels.
  - {name: upscaling.flat, op: transpose, from: to_tokens1.norm, perm: [0, 2, 1]}
  - {name: upscaling.image, op: reshape, from: upscaling.flat, shape: [1, 256, 64, 64]}
  - {name: output_upscaling.0, op: conv_transpose, from: upscaling.image, out_channels: 64,
     kernel: 2, stride: 2, bias: true}
  - {name: upscaling.pixels, op: transpose, from: output_upscaling.0, perm: [0, 2, 3, 1]}
  - {name: upscaling.norm, op: layer_normalization, from: upscaling.pixels, epsilon: 1.0e-6,
     activation: gelu}
  - {name: upscaling.planes, op: transpose, from: upscaling.norm, perm: [0, 3, 1, 2]}
  - {name: output_upscaling.3, op: conv_transpose, from: upscaling.planes, out_channels: 32,
     kernel: 2, stride: 2, bias: true, activation: gelu}
  - {name: upscaled, op: reshape, from: output_upscaling.3, shape: [1, 32, 65536]}

  - {name: mask_token0, op: slice, from: final.norm, axes: [1], starts: [1], ends: [2]}
  - {name: output_hypernetworks_mlps.0.layers.0, op: linear, from: mask_token0, n: 256, bias: true,
     activation: relu}
  - {name: output_hypernetworks_mlps.0.layers.1, op: linear,
     from: output_hypernetworks_mlps.0.layers.0, n: 256, bias: true, activation: relu}
  - {name: output_hypernetworks_mlps.0.layers.2, op: linear,
     from: output_hypernetworks_mlps.0.layers.1, n: 32, bias: true}
  - {name: mask_token1, op: slice, from: final.norm, axes: [1], starts: [2], ends: [3]}
  - {name: output_hypernetworks_mlps.1.layers.0, op: linear, from: mask_token1, n: 256, bias: true,
     activation: relu}
  - {name: output_hypernetworks_mlps.1.layers.1, op: linear,
     from: output_hypernetworks_mlps.1.layers.0, n: 256, bias: true, activation: relu}
  - {name: output_hypernetworks_mlps.1.layers.2, op: linear,
     from: output_hypernetworks_mlps.1.layers.1, n: 32, bias: true}
  - {name: mask_token2, op: slice, from: final.norm, axes: [1], starts: [3], ends: [4]}
  - {name: output_hypernetworks_mlps.2.layers.0, op: linear, from: mask_token2, n: 256, bias: true,
     activation: relu}
  - {name: output_hypernetworks_mlps.2.layers.1, op: linear,
     from: output_hypernetworks_mlps.2.layers.0, n: 256, bias: true, activation: relu}
  - {name: output_hypernetworks_mlps.2.layers.2, op: linear,
     from: output_hypernetworks_mlps.2.layers.1, n: 32, bias: true}
  - {name: mask_token3, op: slice, from: final.norm, axes: [1], starts: [4], ends: [5]}
  - {name: output_hypernetworks_mlps.3.layers.0, op: linear, from: mask_token3, n: 256, bias: true,
     activation: relu}
  - {name: output_hypernetworks_mlps.3.layers.1, op: linear,
     from: output_hypernetworks_mlps.3.layers.0, n: 256, bias: true, activation: relu}
  - {name: output_hypernetworks_mlps.3.layers.2, op: linear,
     from: output_hypernetworks_mlps.3.layers.1, n: 32, bias: true}
  - {name: mask_weights, op: concat, from: [output_hypernetworks_mlps.0.layers.2,
     output_hypernetworks_mlps.1.layers.2, output_hypernetworks_mlps.2.layers.2,
     output_hypernetworks_mlps.3.layers.2], axis: 1}
  - {name: matmul, op: matmul, from: [mask_weights, upscaled]}
  - {name: masks, op: reshape, from: matmul, shape: [1, 4, 256, 256]}

  - {name: iou_token, op: slice, from: final.norm, axes: [1], starts: [0], ends: [1]}
  - {name: iou_prediction_head.layers.0, op: linear, from: iou_token, n: 256, bias: true,
     activation: relu}
  - {name: iou_prediction_head.layers.1, op: linear, from: iou_prediction_head.layers.0, n: 256,
     bias: true, activation: relu}
  - {name: iou_prediction_head.layers.2, op: linear, from: iou_prediction_head.layers.1, n: 4,
     bias: true}
