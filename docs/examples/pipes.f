C     The head lost in a network of pipes, as the flow rises.
C     usage: pipes [STEPS]
      PROGRAM PIPES
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (N = 5000)
      DIMENSION DIAM(N), HEAD(N)
      CHARACTER*12 WORD
      COMMON /FLOW/ REYNLD, ROUGH
      NSTEPS = 300
      CALL GET_COMMAND_ARGUMENT(1, WORD)
      IF (WORD .NE. ' ') READ (WORD, *) NSTEPS
      DO 10 I = 1, N
         DIAM(I) = 0.05D0 + 0.001D0 * MOD(I, 400)
   10 CONTINUE
      WORST = 0
      DO 30 K = 1, NSTEPS
         DO 20 I = 1, N
            SPEED = 0.0001D0 * (K + 50) / DIAM(I)**2
            REYNLD = 1D6 * SPEED * DIAM(I)
            ROUGH = 4.5D-5 / DIAM(I)
            HEAD(I) = FRICT() * SPEED**2 / (19.62D0 * DIAM(I))
            WORST = MAX(WORST, HEAD(I))
   20    CONTINUE
   30 CONTINUE
      PRINT '(A, 2F12.4)', 'worst and total loss:', WORST, SUM(HEAD)
      END

C     Colebrook's friction factor, by iteration.
      DOUBLE PRECISION FUNCTION FRICT()
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      COMMON /FLOW/ REYNLD, ROUGH
      X = 8
      DO 10 J = 1, 12
         X = -2 * LOG10(ROUGH / 3.7D0 + 2.51D0 * X / REYNLD)
   10 CONTINUE
      FRICT = 1 / X**2
      END
