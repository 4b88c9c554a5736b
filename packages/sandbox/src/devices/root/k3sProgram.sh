#!/bin/sh
# The stand-in's /usr/local/bin/k3s on a device. Like k3s, it unpacks what it carries at its first start:
# on the mirror, a kubelet follows the last line. The installer puts the device's own kubelet in its place.
set -eu
version=@VERSION@
if [ "${1-}" = --version ]; then
  echo "k3s version $version (stand-in)"
  exit
fi
kubelet=/var/lib/rancher/k3s/data/$version/kubelet
if [ ! -x "$kubelet" ]; then
  mkdir -p "${kubelet%/*}"
  tail -n +"$(($(sed -n '/^exec /{=;q}' "$0") + 1))" "$0" >"$kubelet.partial"
  chmod +x "$kubelet.partial"
  mv "$kubelet.partial" "$kubelet"
fi
ln -sf "$kubelet" /opt/stand-in/bin/kubelet
exec /opt/stand-in/k3s "$@"
