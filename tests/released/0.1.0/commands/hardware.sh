systole run dcgan --hw edge --set array.rows=32 --set "scratchpad.size=512 KiB"
