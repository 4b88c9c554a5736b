#!/bin/bash
# Usage: router.sh ACTION. The pod's own network is the device's router, or without NAT its link.
set -euo pipefail

# Like a home router, it lets nothing in, and drops the packets of a connection that it does not know.
set_up() {
  ip link add lan type veth peer name eth0 netns lan
  ip address add 192.168.1.1/24 dev lan
  ip link set lan up
  ip -netns lan address add "$LAN_ADDRESS/24" dev eth0
  ip -netns lan link set lo up
  ip -netns lan link set eth0 up
  ip -netns lan route add default via 192.168.1.1
  echo 1 >/proc/sys/net/ipv4/ip_forward
  iptables-restore <<'RULES'
*nat
-A POSTROUTING -o eth0 -j MASQUERADE --random-fully
COMMIT
*filter
:INPUT DROP
:FORWARD DROP
-A FORWARD -m conntrack --ctstate ESTABLISHED,RELATED -j ACCEPT
-A FORWARD -i lan -m conntrack --ctstate NEW -j ACCEPT
COMMIT
RULES
  echo 0 >/proc/sys/net/netfilter/nf_conntrack_tcp_loose
}

restore() {
  while iptables -t raw -D PREROUTING -i eth0 -j DROP 2>/dev/null; do :; done
  while iptables -t mangle -D POSTROUTING -o eth0 -j DROP 2>/dev/null; do :; done
}

case $1 in
  set-up) set_up ;;
  forget) conntrack --flush ;;
  cut)
    iptables -t raw -I PREROUTING -i eth0 -j DROP
    iptables -t mangle -I POSTROUTING -o eth0 -j DROP
    ;;
  restore) restore ;;
esac
