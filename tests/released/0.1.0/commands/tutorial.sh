cp tests/data/onnx/dcgan_legacy/model.onnx decoder.onnx
systole run decoder.onnx --hw edge
cat >decoder.yaml <<'END'
hardware: edge
workloads: [decoder.onnx]
vary:
  array.rows: [4, 8, 16]
  array.cols: [4, 8, 16]
  array.dataflow: [ws, os]
  scratchpad.size: {from: 4 KiB, to: 64 KiB, factor: 2}
constraints: {area_mm2: {max: 0.15}}
pareto: [cycles, area_mm2]
END
systole sweep decoder.yaml --out designs
sed 's/^pareto:.*/pareto: cycles\nconfirm: rtl/' decoder.yaml >fastest.yaml
systole sweep fastest.yaml --out fastest --save-hardware chosen.yaml
systole verify decoder.onnx --hw chosen.yaml --out chosen
