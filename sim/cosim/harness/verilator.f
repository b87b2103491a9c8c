--cc --Mdir . -Irtl share_rows.vlt

// Changed RTL may have assertions, delays and lint of its own. Of two modules with one name,
// Verilator would take the first, which may be a backup.
--assert --no-timing -Wno-fatal -Werror-MODDUP

// The harness fills the registers before the reset, and the waves count picoseconds.
--x-assign fast --x-initial unique --timescale-override 1ps/1ps

// A row's vectors grow with the array.
--max-num-width 1000000000 --trace-max-width 1000000
