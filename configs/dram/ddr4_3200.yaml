# DDR4-3200, one 64-bit channel of one rank: 25.6 GB/s
#
# Timings and currents are those of eight 8 Gb x8 parts in DRAMsim3's DDR4_8Gb_x8_3200.ini. In clocks
# of 0.625 ns: CL 22, CWL 16, tBL 4, tRCD 22, tRP 22, tRAS 52, tWTR_L 12, tCCD_L 8, tRFC 560,
# tREFI 12480.
bandwidth: 25.6 GB/s      # 3200 MT/s x 8 B
burst: 64 B               # 8 transfers
latency: 27.5 ns          # tRCD + CL
turnaround: 20 ns         # CWL + tBL + tWTR_L
bank_groups: 4
group_gap: 2              # tCCD_L / tBL
row: 32 KiB               # 1024 columns x 8 B, in each of the four groups
banks: 4
row_cycle: 46.25 ns       # tRAS + tRP
row_change: 27.5 ns       # tRP + tRCD
refresh_time: 377.5 ns    # tRP + tRFC + tRCD
refresh_interval: 7.8 us  # tREFI
pj_per_bit: 20.3          # 1300 pJ for 64 bits: Horowitz, ISSCC 2014, in a second-hand copy
# 8 x 1.2 V x (IDD3N + (IDD5 - IDD3N) x tRFC / tREFI), with IDD3N 52 mA and IDD5 250 mA
background_mw: 584
