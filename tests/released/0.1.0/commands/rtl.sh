cp -rL rtl my-rtl
sed -i 's/Stages = Latency - 1;/Stages = Latency;/' my-rtl/mac.sv
systole verify dcgan --layers main.12 --set 'array={rows: 4, cols: 4}' --rtl-dir my-rtl ||
  test $? = 1
