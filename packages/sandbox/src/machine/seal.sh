#!/bin/bash
# The first process in the sandbox's namespaces. It gives them a private view of
# the machine, then runs the host. When it ends, the kernel ends all the others.
# Its arguments are the host's command. launchHost.ts sets its environment.
set -euo pipefail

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

# The kubelet finds the values that it wants, and could not write others.
mask_sysctls() {
  local folder setting mask
  for folder in /proc/sys/vm /proc/sys/kernel; do
    mount --bind -o ro "$folder" "$folder"
  done
  for setting in $SYSCTLS; do
    mask=$(mktemp -p /run sysctl.XXXXXX)
    echo "${setting#*=}" >"$mask"
    mount --bind "$mask" "/proc/sys/${setting%=*}"
  done
}

mount_cgroups_v1() {
  local controllers folder controller
  mount -t tmpfs -o mode=755 tmpfs /sys/fs/cgroup
  while IFS=: read -r _ controllers _; do
    [ -n "$controllers" ] || continue
    folder=${controllers#name=}
    mkdir "/sys/fs/cgroup/$folder"
    mount -t cgroup -o "${controllers/#name=/none,name=}" cgroup "/sys/fs/cgroup/$folder"
    for controller in ${folder//,/ }; do
      [ "$controller" = "$folder" ] || ln -s "$folder" "/sys/fs/cgroup/$controller"
    done
  done </proc/self/cgroup
}

mount_cgroups_v2() {
  local controller
  mount -t cgroup2 cgroup2 /sys/fs/cgroup
  # A cgroup passes controllers on only once it holds no process itself.
  mkdir /sys/fs/cgroup/host
  echo $$ >/sys/fs/cgroup/host/cgroup.procs
  for controller in $(</sys/fs/cgroup/cgroup.controllers); do
    echo "+$controller" >/sys/fs/cgroup/cgroup.subtree_control
  done
}

mount_folders
isolate_network
mask_sysctls
"mount_cgroups_v$CGROUP_VERSION"
mount --make-rshared /

# The shell stays, because it collects the orphans that Node would leave as zombies.
"$@" &
wait $!
