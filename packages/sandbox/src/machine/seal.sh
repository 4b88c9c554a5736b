#!/bin/bash
# The first process in the sandbox's namespaces. It gives them a private view of
# the machine, then runs the host. When it ends, the kernel ends all the others.
# Its arguments are the host's command. launchHost.ts sets its environment.
set -euo pipefail
. "${0%/*}/confine.sh"

# Changes to the folder stay in the sandbox. What is in it remains visible.
overlay() {
  local layers=/run/overlay$1
  mkdir -p "$layers/upper" "$layers/work"
  mount -t overlay overlay -o "lowerdir=$1,upperdir=$layers/upper,workdir=$layers/work" "$1"
}

mount_folders() {
  cd "$STATE_DIR"
  mount -t tmpfs -o mode=755 tmpfs /run
  mkdir -p "$INNER_STATE_DIR" kubelet pod-logs
  mount --no-canonicalize --bind . "$INNER_STATE_DIR"
  cd "$INNER_STATE_DIR"
  overlay /etc
  overlay /var/lib
  mkdir -p /var/lib/kubelet /var/lib/cni
  mount --bind kubelet /var/lib/kubelet
  mount -t tmpfs tmpfs /var/lib/cni
  mount --bind pod-logs /var/log
}

isolate_network() {
  echo "$NODE_NAME" >/proc/sys/kernel/hostname
  rm -f /etc/resolv.conf /etc/hosts
  # Nothing listens there, so a pull fails at once.
  echo 'nameserver 127.0.0.1' >/etc/resolv.conf
  echo "127.0.0.1 localhost $NODE_NAME" >/etc/hosts
  echo 1 >/proc/sys/net/ipv4/ip_forward
  if [ -d /proc/sys/net/ipv6 ]; then
    echo 1 >/proc/sys/net/ipv6/conf/uplink/disable_ipv6
  fi
}

mount_folders
isolate_network
mask_sysctls
"mount_cgroups_v$CGROUP_VERSION"
mount --make-rshared /

# The shell stays, because it collects the orphans that Node would leave as zombies.
"$@" &
wait $!
