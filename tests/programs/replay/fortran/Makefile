app: base.o middle.o main.o old.o
	gfortran $^ -o $@
%.o: %.f90
	mkdir -p modules
	gfortran $(FFLAGS) -Jmodules -c $<
main.o: main.F90 middle.o
	gfortran $(FFLAGS) -Imodules -c $<
old.o: old.f
	gfortran $(FFLAGS) -c $<
middle.o: base.o
