      SUBROUTINE RELAX(CHANGE)
      INCLUDE 'plate.inc'
      DOUBLE PRECISION CHANGE
      CHANGE = 0
C     The passes depend on each other, and end where the loops inside do.
      DO 10 IPASS = 1, 2
      DO 10 J = 2, N - 1
      DO 10 I = 2, N - 1
         CALL RADIAT(T(I, J) + IPASS)
         TNEW(I, J) = (T(I - 1, J) + T(I + 1, J) + T(I, J - 1) +
     &                 T(I, J + 1) + TNEW(I, J)) / 5 - FLUX
   10 CHANGE = MAX(CHANGE, ABS(TNEW(I, J) - T(I, J)))
      DO 20 J = 2, N - 1
      DO 20 I = 2, N - 1
   20 T(I, J) = TNEW(I, J)
      END

      SUBROUTINE RADIAT(HEAT)
      INCLUDE 'plate.inc'
      DOUBLE PRECISION HEAT
      FLUX = 1D-4 * EXP(-HEAT) * ABS(HEAT) ** 1.7D0
      END
