systole run tests/data/onnx/dcgan_legacy/model.onnx --set array.rows=16   # an ONNX model
systole compare flownet_c --out report                # five lowerings; see report/report.html
systole sweep configs/sweeps/edge_decoder.yaml --out designs              # a Pareto front
systole verify dcgan --layers main.12 --set 'array={rows: 4, cols: 4, dataflow: os, format: bf16}'
