systole run dcgan --set array.rows=32 --set 'scratchpad.size=256 KiB'
systole compare flownet_c --out report
systole run dcgan --engine transaction --save-output image.npy
