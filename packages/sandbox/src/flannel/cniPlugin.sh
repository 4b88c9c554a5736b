#!/bin/bash
# A stand-in for flannel's CNI plugin. Like that, it runs on the node and hands the pod to its delegate.
set -euo pipefail

subnet_file=/run/flannel/subnet.env

if [ "$CNI_COMMAND" = VERSION ]; then
  echo '{"cniVersion":"1.0.0","supportedVersions":["0.3.0","0.3.1","0.4.0","1.0.0"]}'
  exit
fi
if [ ! -f "$subnet_file" ]; then
  # With no range, no pod was ever added, so there is nothing to remove.
  [ "$CNI_COMMAND" != DEL ] || exit 0
  echo "{\"code\":999,\"msg\":\"open $subnet_file: no such file or directory\"}"
  exit 1
fi

set -a
. "$subnet_file"
config=$(jq -c '{name, cniVersion, type: "bridge", mtu: (env.FLANNEL_MTU | tonumber), ipMasq: (env.FLANNEL_IPMASQ != "true")}
  + .delegate
  + {ipam: ({type: "host-local"} + .ipam + {
      ranges: [[{subnet: env.FLANNEL_SUBNET}]],
      routes: (.ipam.routes + [{dst: env.FLANNEL_NETWORK}])
    })}')
[[ $config =~ \"type\":\"([^\"]+)\" ]]
exec "${0%/*}/${BASH_REMATCH[1]}" <<<"$config"
