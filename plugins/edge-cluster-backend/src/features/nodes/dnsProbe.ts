// After a wake or a restore, a pod's status may be from before it, and DNS may not be watching the API yet.
// So a new pod looks up a new Service, and asks a second name through that Service. Only a working
// scheduler, kubelet, pod network, kube-proxy and DNS let it succeed.
import type { V1PodSpec } from '@kubernetes/client-node';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds, manifest } from '../../kube/objects';
import { PROBE_ANNOTATION, WORKER_NODE_LABEL } from '../../model/names';
import { podProgress, type PodProgress } from '../../tenant/podProgress';

const PROBE = { name: 'edge-cluster-dns-probe', namespace: 'kube-system' };
const LOOKUP = `nslookup -type=a kubernetes.default.svc.cluster.local. ${PROBE.name}.${PROBE.namespace}.svc.cluster.local.`;

export interface ProbeOptions {
  image: string;
  /** With shared nodes, the address that the name must have. A DNS pod from before a move gives another. */
  apiAddress?: string;
}

function podSpec({ image, apiAddress }: ProbeOptions): V1PodSpec {
  const lookup = apiAddress ? `${LOOKUP} | grep -qwF ${apiAddress}` : LOOKUP;
  return {
    restartPolicy: 'Never',
    terminationGracePeriodSeconds: 0,
    automountServiceAccountToken: false,
    ...(!apiAddress && {
      nodeSelector: { [WORKER_NODE_LABEL]: 'true' },
      tolerations: [{ operator: 'Exists' }],
    }),
    securityContext: {
      runAsNonRoot: true,
      runAsUser: 65532,
      seccompProfile: { type: 'RuntimeDefault' },
    },
    containers: [
      {
        name: 'lookup',
        image,
        command: ['sh', '-c', `until timeout 2 ${lookup}; do sleep 0.3; done`],
        securityContext: {
          allowPrivilegeEscalation: false,
          capabilities: { drop: ['ALL'] },
        },
      },
    ],
  };
}

export async function removeDnsProbe(tenant: KubeClient): Promise<void> {
  await Promise.all(
    [Kinds.Pod, Kinds.Service, Kinds.NetworkPolicy].map(type =>
      tenant.delete(type, PROBE),
    ),
  );
}

/** Starts the probe for this `key` unless it runs, and tells how it is doing. */
export async function probeDns(
  tenant: KubeClient,
  key: string,
  options: ProbeOptions,
): Promise<PodProgress> {
  const pod = await tenant.get(Kinds.Pod, PROBE);
  const progress = pod && podProgress(pod);
  if (
    progress &&
    !progress.hasFailed &&
    pod.metadata.annotations?.[PROBE_ANNOTATION] === key
  ) {
    return progress;
  }
  await removeDnsProbe(tenant);
  const ports = [{ name: 'dns', port: 53, protocol: 'UDP' }];
  const labels = { app: PROBE.name };
  const objects = [
    manifest(Kinds.Service, PROBE, {
      spec: { selector: { 'k8s-app': 'kube-dns' }, ports },
    }),
    // The cluster's own policies may deny whatever they do not know.
    manifest(Kinds.NetworkPolicy, PROBE, {
      spec: {
        podSelector: { matchLabels: labels },
        policyTypes: ['Egress'],
        egress: [{}],
      },
    }),
  ];
  await Promise.all(objects.map(object => tenant.create(object)));
  const metadata = {
    ...PROBE,
    labels,
    annotations: { [PROBE_ANNOTATION]: key },
  };
  return podProgress(
    await tenant.create(
      manifest(Kinds.Pod, metadata, { spec: podSpec(options) }),
    ),
  );
}
