import { kubeYaml } from '../../kube/kubeconfigText';
import { JOIN_EXIT } from './joinScript';

const SERVICE = 'edge-cluster-join.service';
const SCRIPT = '/etc/edge-cluster/join.sh';
const RETRY_SCRIPT = '/etc/edge-cluster/keep-joining.sh';

// A refusal seldom ends soon, so refused tries slow down.
const RETRY = `pause=10
while :; do
  sh ${SCRIPT}
  case $? in
    0 | ${JOIN_EXIT.rejected}) break ;;
    ${JOIN_EXIT.noAnswer}) sleep 10 ;;
    *) sleep $pause; pause=$((pause < 300 ? pause * 2 : 600)) ;;
  esac
done
rm -f ${SCRIPT}
systemctl disable ${SERVICE}
`;

const UNIT = `[Unit]
Description=Join this machine to its cluster
ConditionPathExists=${SCRIPT}
Wants=network-online.target
After=network-online.target

[Service]
ExecStart=/bin/sh ${RETRY_SCRIPT}
StandardOutput=journal+console

[Install]
WantedBy=multi-user.target
`;

/**
 * cloud-init runs its commands only at the first boot, when there may be no uplink. So they start a service that tries
 * at every boot, until the machine has joined or is rejected. The token is in no command, since cloud-init logs those.
 */
export function asCloudInit(script: string): string {
  const config = {
    write_files: [
      { path: SCRIPT, permissions: '0600', content: script },
      { path: RETRY_SCRIPT, permissions: '0644', content: RETRY },
      {
        path: `/etc/systemd/system/${SERVICE}`,
        permissions: '0644',
        content: UNIT,
      },
    ],
    runcmd: [
      'systemctl daemon-reload',
      `systemctl enable ${SERVICE}`,
      `systemctl start --no-block ${SERVICE}`,
    ],
  };
  return `#cloud-config\n${kubeYaml(config)}`;
}
