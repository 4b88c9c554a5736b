#!/bin/sh
# A stand-in for k3s's installer. It starts the k3s stand-in's agent as a service, and waits for it to join.
set -eu
log=/var/log/k3s-agent.log
environment=/etc/systemd/system/k3s-agent.service.env

fail() {
  echo "[ERROR] $*" >&2
  exit 1
}

quote() {
  printf " '%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"
}

check_request() {
  offered=$(cat /etc/device/k3s-version)
  [ "${INSTALL_K3S_VERSION-}" = "$offered" ] || fail "Set INSTALL_K3S_VERSION to $offered: there is no other here."
  [ "${1-}" = agent ] || fail 'Only an agent can be installed here.'
  [ -n "${K3S_URL-}" ] && [ -n "${K3S_TOKEN-}" ] || fail 'Set K3S_URL and K3S_TOKEN.'
}

# The stand-in looks for its tools where rancher/k3s has them.
install_programs() {
  cp -rn /opt/stand-in/system-lib/. /lib
  mkdir -p /bin/aux
  ln -sf /usr/local/bin/containerd /usr/local/bin/ctr /usr/sbin/ip /opt/cni/bin/* /bin
  ln -sf /usr/sbin/iptables /bin/aux
  mkdir -p "/var/lib/rancher/k3s/data/$offered"
  ln -sf /usr/bin/kubelet "/var/lib/rancher/k3s/data/$offered"
  sed "s/@VERSION@/$offered/" /etc/device/k3sProgram.sh >/usr/local/bin/k3s
  chmod +x /usr/local/bin/k3s
}

# Like k3s's installer, this keeps the variables in a file of their own, which each start reads.
write_environment() {
  printf "K3S_TOKEN='%s'\nK3S_URL='%s'\n" "$K3S_TOKEN" "$K3S_URL"
}

write_service() {
  printf 'set -a\n. %s\nexec' "$environment"
  for word in k3s "$@"; do quote "$word"; done
}

# The reason is read first, since stopping the agent makes what it was doing fail too.
give_up() {
  reason=$(grep '^k3s stand-in' "$log" | tail -n 1)
  systemctl stop k3s-agent
  fail "The agent did not join: $reason"
}

# k3s would try for ever. A refusal ends this at once, so that a test need not wait.
wait_for_agent() {
  for _ in $(seq 600); do
    ! grep -q 'the agent is up' "$log" || return 0
    systemctl is-active k3s-agent >/dev/null || give_up
    ! grep -q 'admit this node: .* answered 40[013]' "$log" || give_up
    sleep 0.1
  done
  give_up
}

echo "[INFO]  This is not k3s's installer, but a test tool"
check_request "$@"
install_programs
(umask 077 && write_environment >"$environment" && write_service "$@" >/etc/services.d/k3s-agent)
systemctl stop k3s-agent
: >"$log"
systemctl start k3s-agent
wait_for_agent
echo '[INFO]  The agent has joined'
