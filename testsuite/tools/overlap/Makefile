check: program
	./program

program: main.o left/kernel.o right/kernel.o
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

%/kernel.o: %/kernel.c
	cd $* && $(CC) $(CFLAGS) $($*_flags) -DSIDE=$* -c kernel.c
