mesh:dims=3x2,fail=sw-0-0+node00002
