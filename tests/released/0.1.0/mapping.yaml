# Edit this file and run it with --mapping. A layer that it leaves out is searched for.
# sub_kernels and rounds follow from the rest, and are not read.
version: 1
layers:
  - name: "up"
    lowering: shared
    tile: {batch: 1, d: 1, h: 3, w: 5, groups: 1, channels: 9}
    filters: 4
    grouping: one_at_a_time
    fused_groups: 1
    order: input_resident
    buffering: double
    sub_kernels: 4
    rounds: 8
  - name: "depthwise"
    lowering: direct
    tile: {batch: 1, d: 1, h: 9, w: 2, groups: 4, channels: 1}
    filters: 1
    grouping: together
    fused_groups: 4
    order: weight_resident
    buffering: double
    sub_kernels: 1
    rounds: 4
  - name: "wide"
    lowering: scatter
    scatter_axes: 1
    tile: {batch: 1, d: 1, h: 2, w: 10, groups: 1, channels: 12}
    filters: 1
    grouping: together
    fused_groups: 1
    order: weight_resident
    buffering: single
    sub_kernels: 2
    rounds: 5
  - name: "fc"
    lowering: direct
    tile: {batch: 1, d: 1, h: 1, w: 9, groups: 1, channels: 24}
    filters: 11
    grouping: together
    fused_groups: 1
    order: weight_resident
    buffering: single
    sub_kernels: 1
    rounds: 3
  - name: "scores"
    lowering: direct
    tile: {batch: 1, d: 1, h: 1, w: 7, groups: 2, channels: 9}
    filters: 5
    grouping: together
    fused_groups: 1
    order: input_resident
    buffering: single
    sub_kernels: 1
    rounds: 1
