dragonfly:routers=2,global=1,groups=3,hosts=1
