cd tests/data/onnx/dynamic_batch_legacy
systole run model.onnx --input-shape input=8x10
systole run model.onnx --input input=input.npy --set array.format=fp32 --engine transaction
systole run ../../samples/convolutions.csv --hw ../../samples/array.cfg
