hyperx:dims=2x3,fail_switches=1,fail_seed=2
