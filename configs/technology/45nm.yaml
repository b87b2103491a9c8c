# 45 nm: logic from Horowitz and Dally, SRAM from CACTI, DDR3/4 memory
#
# Keys carry the units. Sources, of which the first three were seen in second-hand copies:
#   [H] Horowitz, ISSCC 2014: energies
#   [J] Jouppi et al., ISCA 2021: energies at 45 nm and 7 nm
#   [D] Dally's synthesis results at 45 nm: areas
#   [C] CACTI at 45 nm and 360 K, for one bank of low-standby cells with 64-bit words
name: 45nm

multiply:
  int8: {energy_pj: 0.2, area_um2: 282}     # [H], [D]
  # Estimate: the geometric mean of int8 and int32 (3.1 pJ [H], 3495 um2 [D]).
  int16: {energy_pj: 0.79, area_um2: 993}
  fp16: {energy_pj: 1.1, area_um2: 1640}    # [H], [D]
  # Estimate: fp16 times 0.21 / 0.34, the ratio of the two energies at 7 nm [J].
  bf16: {energy_pj: 0.68, area_um2: 1013}
  fp32: {energy_pj: 3.7, area_um2: 7700}    # [H], [D]
add:
  int32: {energy_pj: 0.1, area_um2: 137}    # [H], [D]
  fp32: {energy_pj: 0.9, area_um2: 4184}    # [H], [D]

# Estimate: one bit of the int32 adder, since a flip-flop has about a full adder's transistors.
register_bit: {energy_pj: 0.0031, area_um2: 4.3}

# [C]. Energies are for 64 bits.
sram:
  - {size: 8 KiB, read_pj: 6.1, write_pj: 7.9, area_mm2: 0.026, leakage_mw: 0.0022}
  - {size: 32 KiB, read_pj: 17.0, write_pj: 15.4, area_mm2: 0.095, leakage_mw: 0.0082}
  - {size: 256 KiB, read_pj: 44.7, write_pj: 38.5, area_mm2: 0.87, leakage_mw: 0.060}
  - {size: 1 MiB, read_pj: 93.5, write_pj: 76.2, area_mm2: 3.26, leakage_mw: 0.23}

# For hardware that names no DRAM device: DDR3/4 at 1300 pJ for 64 bits [H].
dram_pj_per_bit: 20.3

# Estimate for a mix of transistor types: the geometric mean of low-standby cells (0.07 mW/mm2) and
# high-performance cells (4500 times that) in [C].
logic_leakage_mw_per_mm2: 4.7
