#!/bin/sh
# A site's health check, which knows nothing of Weft: it fails if a link runs below what both its ends support.
links=$(iblinkinfo --line) || exit 2
if echo "$links" | grep 'Could be'; then exit 1; fi
echo "$(($(echo "$links" | grep -c LinkUp) / 2)) links are healthy"
