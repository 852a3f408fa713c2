FFLAGS = -O2 -std=legacy

plate: plate.o relax.o
	gfortran $(FFLAGS) plate.o relax.o -o $@

%.o: %.f plate.inc
	gfortran $(FFLAGS) -c $<
