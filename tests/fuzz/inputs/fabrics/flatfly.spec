flatfly:k=2,n=3,hosts=1
