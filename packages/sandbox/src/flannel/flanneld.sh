#!/bin/sh
# A stand-in for flanneld. Whatever the backend, it routes each other node's pod range straight to that node.
set -eu

account=/var/run/secrets/kubernetes.io/serviceaccount
network=$(jq -er .Network /etc/kube-flannel/net-conf.json)

watch_nodes() {
  echo "Authorization: Bearer $(cat "$account/token")" |
    curl --silent --show-error --fail --no-buffer --connect-timeout 3 --max-time 310 \
      --cacert "$account/ca.crt" --header @- \
      "https://$KUBERNETES_SERVICE_HOST:$KUBERNETES_SERVICE_PORT/api/v1/nodes?watch=true&resourceVersion=0&timeoutSeconds=300"
}

masquerade() {
  set -- POSTROUTING -s "$network" ! -d "$network" -j MASQUERADE
  iptables -w -t nat -C "$@" 2>/dev/null || iptables -w -t nat -A "$@"
}

write_subnet() {
  link=$(ip route | awk '$1 == "default" { print $5; exit }')
  cat >/run/flannel/subnet.partial <<END
FLANNEL_NETWORK=$network
FLANNEL_SUBNET=$1
FLANNEL_MTU=$(cat "/sys/class/net/$link/mtu")
FLANNEL_IPMASQ=$masquerades
END
  mv /run/flannel/subnet.partial /run/flannel/subnet.env
}

follow_nodes() {
  watch_nodes |
    jq --unbuffered -r '.type as $event | .object | select(.spec.podCIDR)
      | [$event, .metadata.name, .spec.podCIDR, (.status.addresses[]? | select(.type == "InternalIP").address)]
      | join(" ")' |
    while read -r event name range address _; do
      if [ "$name" = "$NODE_NAME" ]; then
        write_subnet "$range"
      elif [ "$event" = DELETED ]; then
        ip route del "$range" || echo "There was no route to $name"
      elif [ -n "$address" ]; then
        ip route replace "$range" via "$address" || echo "$name is not on this link, so its pods are out of reach"
      fi
    done
}

echo 'This is not flannel, but a test tool that routes pod ranges directly'
masquerades=false
for flag; do
  case $flag in
    --ip-masq) masquerades=true && masquerade ;;
    --kube-subnet-mgr | --iface=?*) ;;
    *) echo "The stand-in does not know $flag" >&2 && exit 1 ;;
  esac
done

# As the first process, a shell takes a signal only with a trap, and only while it waits.
trap 'exit 0' TERM INT
while :; do
  follow_nodes
  sleep 0.5
done &
wait $!
