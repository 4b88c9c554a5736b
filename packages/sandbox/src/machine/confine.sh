# What keeps a kubelet from changing the machine. Sourced by the host's first process and by each device's.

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
