random:switches=6,degree=3,seed=3
