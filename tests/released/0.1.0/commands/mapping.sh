systole compare dcgan
systole run dcgan --lowering shared --objective energy --save-mapping best.yaml
systole run dcgan --mapping best.yaml
cat >mine.yaml <<END
version: 1
layers:
  - name: main.9
    lowering: shared
    tile: {h: 8, w: 16, channels: 128}
    filters: [24, 48, 24, 24]
    order: input_resident
    buffering: double
END
systole run dcgan --mapping mine.yaml --engine transaction
