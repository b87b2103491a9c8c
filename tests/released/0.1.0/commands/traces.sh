systole run dcgan --out saved --trace program --trace timeline
systole replay saved/program.txt --engine transaction
