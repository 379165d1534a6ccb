rail:radix=4,rails=2,nodes=3
