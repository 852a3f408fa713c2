C     Old Fortran. score.py says what an `expect` line means.
      PROGRAM LEGACY
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (N = 60)
      DIMENSION A(N), B(N), WORK(8), E(4)
      COMMON /STAGE/ X, Y
      COMMON /SETUP/ SCALE, T
      COMMON /MIXED/ U, OUT(N)
      COMMON /LOCAL/ V
      COMMON /LATER/ P
      COMMON Q
      EQUIVALENCE (E(2), F)
      DO 5 I = 1, N
    5 A(I) = MOD(I * 37 + 11, 23) - 7

C     expect STAGE needs-clauses x=threadprivate y=threadprivate
      CALL ANNOTATE_SITE_BEGIN('STAGE')
      DO 10 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         X = A(I)
         CALL SQUARE
         B(I) = Y
   10 CONTINUE
      CALL ANNOTATE_SITE_END
      PRINT *, SUM(B * A)

C     expect SETUP needs-clauses t=threadprivate
      SCALE = 3
      CALL ANNOTATE_SITE_BEGIN('SETUP')
      DO 20 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         T = A(I)
         B(I) = SCALED()
   20 CONTINUE
      CALL ANNOTATE_SITE_END
      PRINT *, SUM(B * A)

C     expect MIXED dependent u=carried
      CALL ANNOTATE_SITE_BEGIN('MIXED')
      DO 30 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         U = A(I)
         CALL PUT(I)
   30 CONTINUE
      CALL ANNOTATE_SITE_END
      PRINT *, SUM(OUT * A)

C     expect LOCAL needs-clauses v=private
      CALL ANNOTATE_SITE_BEGIN('LOCAL')
      DO 40 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         V = A(I)
         B(I) = V * V
   40 CONTINUE
      CALL ANNOTATE_SITE_END
      PRINT *, SUM(B * A)

C     expect LATER dependent p=carried
      CALL ANNOTATE_SITE_BEGIN('LATER')
      DO 50 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         CALL SETP(A(I))
         B(I) = P
   50 CONTINUE
      CALL ANNOTATE_SITE_END
      PRINT *, SUM(B * A), P

C     expect BLANK dependent q=carried
      CALL ANNOTATE_SITE_BEGIN('BLANK')
      DO 60 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         CALL SETQ(A(I))
         B(I) = Q
   60 CONTINUE
      CALL ANNOTATE_SITE_END

C     expect EQUIV dependent *
      CALL ANNOTATE_SITE_BEGIN('EQUIV')
      DO 70 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         F = A(I)
         B(I) = E(2)
   70 CONTINUE
      CALL ANNOTATE_SITE_END

      CALL PARTS(N, A, B, WORK(1), WORK(5), 4)
      PRINT *, SUM(B * A), DOT(N, A, B)
      CALL SIZELESS(N, A, B, WORK)
      CALL SAME(N - 1, A(2), A)
      END

C     expect PARTS needs-clauses firstpartofthework=lastprivate secondpartofthework=lastprivate
      SUBROUTINE PARTS(N, A, B, FIRSTPARTOFTHEWORK,
     &                 SECONDPARTOFTHEWORK, M)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION A(*), B(*)
      DIMENSION FIRSTPARTOFTHEWORK(M), SECONDPARTOFTHEWORK(M)
      CALL ANNOTATE_SITE_BEGIN('PARTS')
      DO 20 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         DO 10 K = 1, M
            FIRSTPARTOFTHEWORK(K) = A(I) + K
   10    SECONDPARTOFTHEWORK(K) = FIRSTPARTOFTHEWORK(K) * 2
         B(I) = SECONDPARTOFTHEWORK(M)
   20 CONTINUE
      CALL ANNOTATE_SITE_END
      END

C     expect DOT needs-clauses dot=reduction:+
      DOUBLE PRECISION FUNCTION DOT(N, A, B)
      DOUBLE PRECISION A(N), B(N)
      DOT = 0
      CALL ANNOTATE_SITE_BEGIN('DOT')
      DO 10 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         IF (A(I) .LT. 0) GO TO 10
         DOT = DOT + A(I) * B(I)
   10 CONTINUE
      CALL ANNOTATE_SITE_END
      END

C     expect SIZELESS needs-clauses w=lastprivate
      SUBROUTINE SIZELESS(N, A, B, W)
      DOUBLE PRECISION A(*), B(*), W(*)
      CALL ANNOTATE_SITE_BEGIN('SIZELESS')
      DO 10 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         W(1) = A(I)
         B(I) = W(1)
   10 CONTINUE
      CALL ANNOTATE_SITE_END
      END

C     expect SAME dependent *
      SUBROUTINE SAME(N, X, Y)
      DOUBLE PRECISION X(N), Y(N)
      CALL ANNOTATE_SITE_BEGIN('SAME')
      DO 10 I = 1, N
         CALL ANNOTATE_ITERATION_TASK('TASK')
         X(I) = Y(I)
   10 CONTINUE
      CALL ANNOTATE_SITE_END
      END
