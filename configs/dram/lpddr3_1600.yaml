# LPDDR3-1600, one 32-bit channel: 6.4 GB/s
#
# Timings and currents are those of Micron's 4 Gb EDF8132A1MC, as gem5's LPDDR3_1600_1x32 has them.
# In ns: RL 15, WL 7.5, tBL 5, tRCD 18, tRP 18, tRAS 42, tWTR 7.5, tRFC 130, tREFI 3900.
bandwidth: 6.4 GB/s       # 1600 MT/s x 4 B
burst: 32 B               # 8 transfers
latency: 33 ns            # tRCD + RL
turnaround: 20 ns         # WL + tBL + tWTR
row: 4 KiB                # 1024 columns x 4 B
banks: 8
row_cycle: 60 ns          # tRAS + tRP
row_change: 36 ns         # tRP + tRCD
refresh_time: 166 ns      # tRP + tRFC + tRCD
refresh_interval: 3.9 us  # tREFI
pj_per_bit: 12.7          # Estimate: the geometric mean of ddr4_3200 and lpddr4_3200.
# V x (IDD3N + (IDD5 - IDD3N) x tRFC / tREFI), for 2 and 28 mA at 1.8 V, and 34 and 150 mA at 1.2 V
background_mw: 51
