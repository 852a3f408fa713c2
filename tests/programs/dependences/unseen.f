C     As unseen.c, for storage that old Fortran shares, and its labels.
      PROGRAM UNSEEN
      PARAMETER (N = 60)
      DIMENSION A(N), B(N), G(3, N)
      COMMON /WRK/ P, SCAL
      COMMON /ALIAS/ X, Y
      INCLUDE 'unseen.inc'
      CUT = 100 - 97 * IARGC()
      DO 5 I = 1, N
    5 A(I) = MOD(I * 37 + 11, 23) - 7

C     expect FILLS needs-clauses p=threadprivate
      SCAL = 1
      CALL ANNOTATE_SITE_BEGIN('FILLS')
      DO 10 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         P = A(I)
         B(I) = SCALED()
   10 CONTINUE
      CALL ANNOTATE_SITE_END

C     expect READS threaded "copyin(/wrk/)"
      SCAL = 3
      CALL ANNOTATE_SITE_BEGIN('READS')
      DO 20 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         IF (A(I) .GT. CUT) B(I) = B(I) * SCAL
   20 CONTINUE
      CALL ANNOTATE_SITE_END
      PRINT *, SUM(B * A)

C     expect ALIAS refused "an EQUIVALENCE in other"
      CALL ANNOTATE_SITE_BEGIN('ALIAS')
      DO 30 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         X = A(I)
         CALL TWICE
         B(I) = Y
   30 CONTINUE
      CALL ANNOTATE_SITE_END
      CALL OTHER
      PRINT *, SUM(B * A)

C     expect INCLUDED needs-clauses u=threadprivate v=threadprivate
      CALL ANNOTATE_SITE_BEGIN('INCLUDED')
      DO 40 I = 1,
     &   N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         U = A(I)
         CALL THRICE
   40 B(I) = V
      CALL ANNOTATE_SITE_END
      PRINT *, SUM(B * A)

C     expect SAVED threaded
      CALL ANNOTATE_SITE_BEGIN('SAVED')
      DO 50 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         CALL WORK(A(I), B(I))
   50 CONTINUE
      CALL ANNOTATE_SITE_END
      PRINT *, SUM(B * A)

C     expect JUMPS refused "can leave the loop early"
      CALL ANNOTATE_SITE_BEGIN('JUMPS')
      DO 60 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         IF (A(I) .GT. CUT) GO TO 61
         B(I) = 1
   60 CONTINUE
   61 CALL ANNOTATE_SITE_END
      PRINT *, SUM(B * A)

C     expect INNER threaded
      G = 0
      CALL ANNOTATE_SITE_BEGIN('INNER')
      DO 70 K = 2, 3
         ROW = K
         DO 70 I = 1, N
            CALL ANNOTATE_ITERATION_TASK('TASK')
            IF (A(I) .LT. 0) GO TO 70
            G(K, I) = ROW + A(I)
   70 CONTINUE
      CALL ANNOTATE_SITE_END
      PRINT *, SUM(G)

C     expect TARGET threaded
      K = 0
      CALL ANNOTATE_SITE_BEGIN('TARGET')
      IF (CUT .LT. 50) GO TO 80
      K = 1
   80 DO 81 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         B(I) = A(I) + K
   81 CONTINUE
      CALL ANNOTATE_SITE_END
      PRINT *, SUM(B * A)
      END

      FUNCTION SCALED()
      COMMON /WRK/ P, SCAL
      SCALED = P * SCAL
      END

      SUBROUTINE TWICE
      COMMON /ALIAS/ X, Y
      Y = 2 * X
      END

      SUBROUTINE OTHER
      COMMON /ALIAS/ X, Y
      EQUIVALENCE (Z, X)
      Z = 0
      END

      SUBROUTINE THRICE
      INCLUDE 'unseen.inc'
      V = 3 * U
      END

      BLOCK DATA
      INCLUDE 'unseen.inc'
      DATA U /1./
      END

      SUBROUTINE WORK(X, R)
      DIMENSION T(4)
      SAVE
      SQUARE(Y) = Y * Y
      DO 10 K = 1, 4
   10 T(K) = X + K
      S = 0
      DO 20 K = 1, 4
   20 S = S + SQUARE(T(5 - K))
      R = S
      END
