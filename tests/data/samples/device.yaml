# LPDDR4-2400, one 16-bit channel, as in dram_reference.csv. In clocks of 0.833 ns: CL 17, CWL 14,
# tBL 8, tRCD 15, tRP 15, tRAS 32, tWTR 16, tRFC 392, tREFI 8660.
bandwidth: 4.8 GB/s
burst: 32 B
latency: 32/1200 us
turnaround: 38/1200 us
row: 2 KiB
banks: 8
row_cycle: 47/1200 us
row_change: 30/1200 us
refresh_time: 422/1200 us
refresh_interval: 8660/1200 us
