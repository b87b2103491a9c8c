# HBM2, one stack of eight 128-bit channels: 256 GB/s
#
# Timings and currents are those of DRAMsim3's HBM2_8Gb_x128.ini. In ns: CL 14, CWL 4, tBL 2, tRCD 14,
# tRP 14, tWTR_L 8, tCCD_L 2, tRFC 260, tREFI 3900. As tCCD_L is one burst, bank groups cost nothing.
# Rows are left out: which of the stack's 128 banks a jump reaches depends on the controller.
bandwidth: 256 GB/s       # 8 x 2000 MT/s x 16 B
burst: 64 B               # 4 transfers
latency: 28 ns            # tRCD + CL
turnaround: 14 ns         # CWL + tBL + tWTR_L
refresh_time: 288 ns      # tRP + tRFC + tRCD
refresh_interval: 3.9 us  # tREFI
pj_per_bit: 3.9           # Accelergy's table
# 8 x 1.2 V x (IDD3N + (IDD5 - IDD3N) x tRFC / tREFI), with IDD3N 55 mA and IDD5 250 mA
background_mw: 653
