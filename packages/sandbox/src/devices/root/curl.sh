#!/bin/bash
# Nothing leaves the sandbox, so k3s's installer comes from the disk. Any other URL goes to the real curl.
for argument; do
  [ "${argument%/}" != https://get.k3s.io ] || exec cat /etc/device/installK3s.sh
done
exec /usr/bin/curl "$@"
