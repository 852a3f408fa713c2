C     More arrays than gcc will test for overlap, all cut from one.
      SUBROUTINE STEP(A, B, C, D, E, F, G, DT, N, WORST)
      REAL A(N,N), B(N,N), C(N,N), D(N,N), E(N,N), F(N,N), G(N,N)
      CALL ANNOTATE_SITE_BEGIN('STEP')
      DO J = 2, N - 1
      CALL ANNOTATE_ITERATION_TASK('COLUMN')
      DO I = 2, N - 1 ! simd: many
        X = B(I,J+1) * DT
        A(I,J) = X + C(I+1,J) + D(I,J-1)
        E(I,J) = B(I,J-1) * X + C(I,J+1) + D(I,J)
        F(I,J) = G(I,J) * DT + C(I,J) + D(I,J+1)
        WORST = MAX(WORST, ABS(X))
      END DO
      DO I = 1, N ! simd: two
        F(I,J) = F(I,J) + G(I,J)
      END DO
      END DO
      CALL ANNOTATE_SITE_END()
      END

      PROGRAM SLICES
      REAL, ALLOCATABLE :: W(:,:,:)
      N = 40 + COMMAND_ARGUMENT_COUNT()
      W = RESHAPE([(REAL(MOD(K, 11)), K = 1, N * N * 7)], [N, N, 7])
      WORST = 0
      CALL STEP(W(1,1,1), W(1,1,2), W(1,1,3), W(1,1,4), W(1,1,5),
     &          W(1,1,6), W(1,1,7), 0.5, N, WORST)
      PRINT *, W(::7,::9,:), WORST
      END
