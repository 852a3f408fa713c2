all: app
app: main.o ../core/libarchive.a
	$(CC) $(CFLAGS) main.o -L../core -larchive -lshared -Wl,-rpath,'$$ORIGIN/../core' \
		-Wl,-Map,"$(CURDIR)/app.map" -o $@
clean:
	rm -f main.o app app.map
