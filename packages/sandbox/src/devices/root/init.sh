#!/bin/bash
# A device's first process, once boot.sh has prepared the machine. It starts services for systemctl, and reboots.
set -u
. /etc/device/unit.sh

start() {
  env -i PATH="$PATH" setsid bash /etc/device/runUnit.sh "$1" </dev/null 3>&- &
}

start_enabled() {
  local path
  start containerd
  until [ -S /run/containerd/containerd.sock ]; do sleep 0.05; done
  for path in /etc/services.d/* "$wants_dir"/*.service; do
    # The kubelet would only fail and restart until kubeadm has configured it.
    [[ ! -e $path || ($path == */kubelet && ! -f /var/lib/kubelet/config.yaml) ]] || start "$(basename "$path" .service)"
  done
  touch /run/booted
}

# What lives in memory goes: processes, pods' mounts and networks, and the services' part of /run.
cut_power() {
  kill -KILL -1
  wait
  findmnt --raw --noheadings --output TARGET | grep -E '^/(run/(containerd|k3s|netns/cni-)|var/lib/kubelet/)' | sort -r | xargs -r umount --lazy
  rm -rf /run/{containerd,flannel,k3s} /run/netns/cni-* "${state_dir:?}"/*
}

mkdir -p "$state_dir" "$wants_dir"
mkfifo "$requests"
exec 3<>"$requests"
trap 'exit 0' TERM INT
start_enabled
while true; do
  read -r -u 3 request name || continue
  case $request in
    start) start "$name" ;;
    reboot) cut_power; start_enabled ;;
  esac
done
