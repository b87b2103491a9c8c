# 7 nm: energies from Jouppi et al., with areas and leakage estimated from 45 nm
#
# Keys carry the units. [J] is Jouppi et al., ISCA 2021, seen in a second-hand copy.
#
# Every area is an estimate: that of 45nm.yaml over 16, which assumes that area halves at each step
# of 45, 28, 16, 10 and 7 nm. Leakage is an estimate too: the same for each mm2 as at 45 nm.
name: 7nm

multiply:
  int8: {energy_pj: 0.07, area_um2: 17.6}   # [J]
  # Estimate: the geometric mean of int8 and int32 (1.48 pJ [J]).
  int16: {energy_pj: 0.32, area_um2: 62.1}
  fp16: {energy_pj: 0.34, area_um2: 102.5}  # [J]
  bf16: {energy_pj: 0.21, area_um2: 63.3}   # [J]
  fp32: {energy_pj: 1.31, area_um2: 481}    # [J]
add:
  int32: {energy_pj: 0.03, area_um2: 8.6}   # [J]
  fp32: {energy_pj: 0.38, area_um2: 262}    # [J]

# Estimate: one bit of the int32 adder, since a flip-flop has about a full adder's transistors.
register_bit: {energy_pj: 0.00094, area_um2: 0.27}

# Energies are for 64 bits [J], which gives one figure for reading and writing.
sram:
  - {size: 8 KiB, read_pj: 7.5, write_pj: 7.5, area_mm2: 0.0016, leakage_mw: 0.00014}
  - {size: 32 KiB, read_pj: 8.5, write_pj: 8.5, area_mm2: 0.0059, leakage_mw: 0.00051}
  - {size: 1 MiB, read_pj: 14, write_pj: 14, area_mm2: 0.204, leakage_mw: 0.014}

# For hardware that names no DRAM device: DDR3/4 at 1300 pJ for 64 bits [J].
dram_pj_per_bit: 20.3

logic_leakage_mw_per_mm2: 4.7
