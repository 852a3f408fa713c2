      INTEGER FUNCTION OLD()
      INCLUDE 'value.inc'
      OLD = VALUE
      END
