C     A routine that returns out of its site, called from another site.
      PROGRAM SEARCH
      INTEGER I, FOUND
      CALL ANNOTATE_SITE_BEGIN('OUTER')
      DO 10 I = 1, 30
         CALL ANNOTATE_ITERATION_TASK('CASE')
         CALL FIND(MOD(I, 3), FOUND)
   10 CONTINUE
      CALL ANNOTATE_SITE_END
      PRINT *, FOUND
      END

      SUBROUTINE FIND(AT, FOUND)
      INTEGER AT, FOUND, I, K
      DOUBLE PRECISION X
      VOLATILE X
      X = 0
      CALL ANNOTATE_SITE_BEGIN('FIND')
      DO 20 I = 1, 4
         CALL ANNOTATE_ITERATION_TASK('PROBE')
         DO 15 K = 1, 500
            X = X * 0.5D0 + 1
   15    CONTINUE
         FOUND = I
         IF (AT .EQ. 0 .AND. I .EQ. 2) RETURN
   20 CONTINUE
      CALL ANNOTATE_SITE_END
      FOUND = 0
      END
