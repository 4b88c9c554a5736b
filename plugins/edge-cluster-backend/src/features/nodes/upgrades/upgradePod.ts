import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds, type Manifest, manifest } from '../../../kube/objects';
import { API_GROUP } from '../../../model/EdgeCluster';
import { listProgress } from '../../../tenant/podProgress';
import { type ScriptInput, UPGRADE_UNIT, upgradeScript } from './upgradeScript';

const namespace = 'kube-system';
const LABEL = `${API_GROUP}/device-upgrade`;
const FOLDER = `/var/lib/${UPGRADE_UNIT}`;
// k3s's installer uses /opt/bin where /usr/local is read-only.
const PATH =
  '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/opt/bin';

const UNIT = `[Unit]
Description=Upgrade of this node by Edge Cluster

[Service]
Environment=PATH=${PATH}
ExecStart=/bin/sh ${FOLDER}/upgrade.sh
Restart=on-failure
RestartSec=10

[Install]
WantedBy=multi-user.target`;

// A second run for the same order must not interrupt the first.
const HAND_OVER = `set -eu
for tool in systemctl curl sha256sum awk timeout; do
  command -v $tool >/dev/null || { echo "The device has no $tool."; exit 1; }
done
mkdir -p ${FOLDER}
cd ${FOLDER}
chmod 700 .
printf '%s\\n' "$SCRIPT" >upgrade.new
if [ "$(cat upgrade.sh 2>/dev/null)" != "$(cat upgrade.new)" ]; then
  systemctl stop ${UPGRADE_UNIT} 2>/dev/null || true
fi
mv upgrade.new upgrade.sh
printf '%s\\n' "$UNIT" >/etc/systemd/system/${UPGRADE_UNIT}.service
systemctl daemon-reload
systemctl enable ${UPGRADE_UNIT} 2>&1
sync upgrade.sh . /etc/systemd/system/${UPGRADE_UNIT}.service /etc/systemd/system/multi-user.target.wants
systemctl start ${UPGRADE_UNIT}`;

/** A kubelet expands `$(NAME)` and `$$` in a container's command and variables. */
function literally(text: string): string {
  return text.replaceAll('$', () => '$$');
}

export function upgradePodName(order: string): {
  name: string;
  namespace: string;
} {
  return { name: `${UPGRADE_UNIT}-${order}`, namespace };
}

/** The pod that hands an order to the device's systemd, and then ends. */
export function upgradePod(image: string, input: ScriptInput): Manifest {
  const metadata = {
    ...upgradePodName(input.order),
    labels: { [LABEL]: 'true' },
  };
  const container = {
    name: 'hand-over',
    image,
    command: [
      ...'nsenter -t 1 -m -- /bin/sh -c'.split(' '),
      literally(HAND_OVER),
    ],
    env: Object.entries({ PATH, UNIT, SCRIPT: upgradeScript(input) }).map(
      ([name, value]) => ({ name, value: literally(value) }),
    ),
    securityContext: { privileged: true },
    terminationMessagePolicy: 'FallbackToLogsOnError',
  };
  return manifest(Kinds.Pod, metadata, {
    spec: {
      nodeName: input.node,
      restartPolicy: 'Never',
      hostPID: true,
      hostNetwork: true,
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      // A full node admits a critical pod.
      priorityClassName: 'system-node-critical',
      tolerations: [{ operator: 'Exists' }],
      containers: [container],
    },
  });
}

/** Removes the pods of every order but this one. It does not wait for a device that may be offline. */
export async function removeUpgradePods(
  tenant: KubeClient,
  keptOrder?: string,
): Promise<void> {
  const pods = await listProgress(tenant, { namespace, labelSelector: LABEL });
  for (const { name } of pods) {
    if (!keptOrder || name !== upgradePodName(keptOrder).name) {
      await tenant
        .unrefused()
        .delete(Kinds.Pod, { name, namespace }, { gracePeriodSeconds: 0 });
    }
  }
}
