cat >arrays.yaml <<'END'
hardware: edge
workloads: [dcgan]
vary:
  array.rows: [8, 16, 32]
  array.cols: {from: 8, to: 32, step: 8}
  scratchpad.size: {from: 64 KiB, to: 1 MiB, factor: 2}
  objective: [cycles, energy]
constraints: {area_mm2: {max: 1.5}}
END
systole sweep arrays.yaml --out arrays --point energy_pj --save-hardware frugal.yaml
sqlite3 -header -csv arrays/results.sqlite "SELECT * FROM designs WHERE status = 'ok' LIMIT 3"
systole sweep arrays.yaml --out parts --shard 1/3
systole sweep arrays.yaml --out parts --shard 2/3
systole sweep arrays.yaml --out parts
cmp arrays/results.csv parts/results.csv
systole sweep configs/sweeps/asv_sensitivity.yaml --out study
sqlite3 study/results.sqlite "
  SELECT array, lowering, printf('%.2f to %.2f', min(1.0 * base / cycles), max(1.0 * base / cycles))
  FROM designs JOIN (SELECT array, \"scratchpad.size\", cycles AS base FROM designs
                     WHERE lowering = 'zero_insert') USING (array, \"scratchpad.size\")
  WHERE lowering != 'zero_insert' GROUP BY array, lowering ORDER BY min(point)"
