      COMMON /SPLIT/ U,
     &  V
