C     What legacy.f calls in another file, with other names for COMMON.
      SUBROUTINE SQUARE
      DOUBLE PRECISION R(2)
      COMMON /STAGE/
     &   R
      R(2) = R(1) * R(1)
      END

      DOUBLE PRECISION FUNCTION SCALED()
      DOUBLE PRECISION FACTOR, T
      COMMON /SETUP/ FACTOR, T
      SCALED = FACTOR * T
      END

      SUBROUTINE PUT(I)
      DOUBLE PRECISION U, OUT
      COMMON /MIXED/ U, OUT(60)
      OUT(I) = U
      END

      SUBROUTINE SETP(X)
      DOUBLE PRECISION X, P
      COMMON /LATER/ P
      P = X
      END

      SUBROUTINE SETQ(X)
      DOUBLE PRECISION X, Q
      COMMON Q
      Q = X
      END
