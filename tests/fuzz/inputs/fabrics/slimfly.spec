slimfly:q=3,hosts=1
