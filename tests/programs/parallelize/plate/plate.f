C     Heat in a plate that also radiates. It reads its size and its steps,
C     and keeps a count of its runs in a restart file.
      PROGRAM PLATE
      INCLUDE 'plate.inc'
      DOUBLE PRECISION CHANGE, START, FINISH
      READ (*, *) N, NSTEPS
      OPEN (7, FILE = 'restart.dat')
      READ (7, *) NRUNS
      REWIND 7
      WRITE (7, *) NRUNS + 1
      CLOSE (7)
      CALL CPU_TIME(START)
      DO 10 J = 1, N
      DO 10 I = 1, N
   10 T(I, J) = MOD(I * J, 17) / 17D0
      DO 20 ISTEP = 1, NSTEPS
         CALL RELAX(CHANGE)
   20 CONTINUE
      CALL CPU_TIME(FINISH)
      WRITE (*, 30) NRUNS, CHANGE, T(N / 2, N / 2), FINISH - START
   30 FORMAT (' RUN', I3, ' CHANGE', 1PE16.8, ' MIDDLE', 1PE16.8,
     &        ' SECONDS', 0PF12.5)
      END
