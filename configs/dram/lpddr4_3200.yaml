# LPDDR4-3200, one 16-bit channel: 6.4 GB/s
#
# In ns, from LiteDRAM's table for Micron's 4 Gb MT53E256M16D1: tRCD 18, tRP 21, tRAS 42, tWTR 10,
# tRFC 180, tREFI 3906. From Ramulator's for this speed: tBL 5, and its estimates of RL 20 and
# WL 11.25.
bandwidth: 6.4 GB/s        # 3200 MT/s x 2 B
burst: 32 B                # 16 transfers
latency: 38 ns             # tRCD + RL
turnaround: 26.25 ns       # WL + tBL + tWTR
row: 2 KiB                 # 1024 columns x 2 B
banks: 8
row_cycle: 63 ns           # tRAS + tRP
row_change: 39 ns          # tRP + tRCD
refresh_time: 219 ns       # tRP + tRFC + tRCD
refresh_interval: 3906 ns  # tREFI
pj_per_bit: 8              # Accelergy's table
# Estimate: 1.2 V x (IDD3N + (IDD5 - IDD3N) x tRFC / tREFI), with the 47 and 280 mA of DRAMsim3's
# LPDDR4_8Gb_x16_2400.ini
background_mw: 69
