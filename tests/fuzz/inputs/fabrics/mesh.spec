mesh:dims=3x2,fail_links=5%,keep_connected=true
