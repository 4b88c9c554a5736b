#!/bin/bash
# Usage: pointName.sh NAME ADDRESS. Stands in for a change in DNS.
set -euo pipefail
shopt -s nullglob

point() {
  local others
  others=$(awk -v name="$2" '$2 != name' "$1")
  # In place, since containers have the file mounted.
  printf '%s\n%s %s\n' "$others" "$3" "$2" >"$1"
}

point /etc/hosts "$1" "$2"
# A pod on the host's network has a copy, from when its container started.
for copy in /var/lib/kubelet/pods/*/etc-hosts; do
  if grep -qs '(host network)' "$copy"; then
    point "$copy" "$1" "$2"
  fi
done
