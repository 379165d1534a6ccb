torus:dims=3x2,hosts=1,cables=2,lmc=1,rate=2xHDR
