#!/bin/bash
# A device's first process, in a cgroup namespace of its own. When it ends, the kernel ends all the others.
set -euo pipefail
files=${0%/*}
. "$files/confine.sh"

install_program() {
  cp "$files/$1" "$2"
  chmod +x "$2"
}

# Behind NAT, this process moves to the LAN, and leaves the pod's network to the router.
if [ ! -e /run/netns/router ]; then
  ip netns attach router $$
  if [ -n "$LAN_ADDRESS" ]; then
    ip netns add lan
    bash "$files/router.sh" set-up
    exec nsenter --net=/run/netns/lan bash "$0"
  fi
fi

mask_sysctls
umount --recursive /sys/fs/cgroup
"mount_cgroups_v$CGROUP_VERSION"
mount --make-rshared /
echo 1 >/proc/sys/net/ipv4/ip_forward

# A plain file, as on a real machine: the mounted one cannot be replaced, which `sed -i` does.
cp /etc/hosts /run/hosts
umount /etc/hosts
mv /run/hosts /etc/hosts

install_program systemctl.sh /usr/bin/systemctl
install_program curl.sh /usr/local/bin/curl
mkdir -p /etc/services.d /etc/rancher/k3s /etc/cni/net.d
echo "exec containerd --config $files/containerd.toml" >/etc/services.d/containerd
cp "$files/kubelet.sh" /etc/services.d/kubelet
echo "kubelet-arg: [config=$files/kubelet.json]" >/etc/rancher/k3s/config.yaml

exec bash "$files/init.sh"
