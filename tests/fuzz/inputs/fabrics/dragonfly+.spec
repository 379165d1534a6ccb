dragonfly+:leaves=2,spines=2,global=1,groups=2,hosts=1
