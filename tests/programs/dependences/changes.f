C     As changes.f90, with labels, sequence numbers and implicit types.
      PROGRAM MAIN
      DIMENSION A(60), B(60), W(60)
      N = 30 + 30 * IARGC()
      DO 10 I = 1, 60
      B(I) = 0
   10 A(I) = MOD(I * 37 + 11, 23) - 7
      CALL BINS(A, B, N)
      CALL BEST(A, N)
      CALL WORK(A, B, W, N, N / 6)
      CALL ROW(A, B, N, 5)
      CALL COUNTS(A, B, N)
      CALL LISTED(A, N)
      PRINT *, B
      END
      SUBROUTINE BINS(A, H, N)
      DIMENSION A(1), H(1)
C     expect bins needs-clauses h=atomic k=private
      CALL ANNOTATE_SITE_BEGIN('bins')
      DO 30 I = 1, N
      CALL ANNOTATE_ITERATION_TASK('task')
      K = A(I) + 8
      IF (K .GT. 9) GO TO 20
      IF (K .GT. 3) H(K + 1) = H(K + 1) + 2                             BIN00010
   20 H(K) = H(K) + 1
   30 H(K + 2) = H(K + 2) - A(I)                                        BIN00020
      CALL ANNOTATE_SITE_END
      END
      SUBROUTINE BEST(A, N)
      DIMENSION A(N)
      BIG = -99
C     expect best needs-clauses big=selected ibig=selected
      CALL ANNOTATE_SITE_BEGIN('best')
      DO 10 I = 1, N
      CALL ANNOTATE_ITERATION_TASK('task')
      IF (A(I) .LE. BIG) GO TO 10
      BIG = A(I)
      IBIG = I
   10 CONTINUE
      CALL ANNOTATE_SITE_END
      PRINT *, BIG, IBIG
      END
      SUBROUTINE WORK(A, B, W, N, M)
      DIMENSION A(*), B(*), W(1)
C     expect work threaded
      CALL ANNOTATE_SITE_BEGIN('work')
      DO 20 I = 1, N
      CALL ANNOTATE_ITERATION_TASK('task')
      DO 10 K = 1, M
   10 W(K) = A(I) + K
      DO 20 K = 1, M
   20 B(I) = B(I) + W(M + 1 - K)
      CALL ANNOTATE_SITE_END
      END
      SUBROUTINE ROW(A, Y, N, K)
      DIMENSION A(*), Y(*)
C     expect row threaded "reduction(+:y_tc1)"
      CALL ANNOTATE_SITE_BEGIN('row')
      DO 10 I = 1, N
      CALL ANNOTATE_ITERATION_TASK('task')
   10 Y(K)=Y(K)+A(I)*2.000000000000000000000000000000000000000000000000 ROW00010
      CALL ANNOTATE_SITE_END
      END
      SUBROUTINE COUNTS(A, B, N)
      DIMENSION A(*), B(*)
      IPR = 0
C     expect counts threaded "linear(ipr:1)"
      CALL ANNOTATE_SITE_BEGIN('counts')
      DO 10 I = 11, N
      CALL ANNOTATE_ITERATION_TASK('task')
      IPR = IPR + 1
      IF (A(I) .LT. 0) GO TO 10
      B(IPR) = B(IPR) + A(I)
   10 CONTINUE
      CALL ANNOTATE_SITE_END
      PRINT *, IPR
      END
      SUBROUTINE LISTED(A, N)
      DIMENSION A(N)
C     expect listed threaded "ordered"
      CALL ANNOTATE_SITE_BEGIN('listed')
      DO 10 I = 1, N
      CALL ANNOTATE_ITERATION_TASK('task')
      X = A(I) * 2
   10 WRITE (6, 20) I, X
      CALL ANNOTATE_SITE_END
   20 FORMAT (I4, F8.1)
      END
