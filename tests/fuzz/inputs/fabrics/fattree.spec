fattree:radix=4,levels=3,taper=1,hosts=2,nodes=5
