CPPFLAGS = -I../include -MMD

all: libarchive.a libshared.so
libarchive.a: archive.o
	$(AR) rcs $@ $^
libshared.so: library.c
	$(CC) $(CPPFLAGS) $(CFLAGS) -fPIC -shared -Wl,-soname,$@.1 $< -o $@.1
	ln -sf $@.1 $@
clean:
	rm -f *.o *.a *.so *.so.1 *.d
