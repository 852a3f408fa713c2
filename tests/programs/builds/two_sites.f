C     As two_sites.c, with both sites in included files.
      PROGRAM SITES
      CHARACTER*20 WORD
      DOUBLE PRECISION VALUES(100), TOTAL, T
      CALL GETARG(1, WORD)
      READ (WORD, *) NWORK
      TOTAL = 0
      INCLUDE 'sums.fh'
      INCLUDE 'chain.fortran'
      PRINT *, TOTAL, VALUES(100)
      END
