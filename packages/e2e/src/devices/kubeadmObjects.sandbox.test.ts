import { kubeletSettings } from '@edge-cluster/sandbox';
import { parse } from 'yaml';
import {
  admin,
  createReadyCluster,
  kubectlWith,
  type Kubectl,
} from '../harness';
import { createDevice, runOn } from './device';

interface Rbac {
  kind: string;
  metadata: { name: string; namespace?: string };
  rules?: object[];
  aggregationRule?: object;
  roleRef?: object;
  subjects?: { name: string }[];
}

/** kubeadm writes out Go's zero values, which mean the same as leaving a field out. */
function withoutZeros(value: unknown): unknown {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) {
    return [null, 0, '', '0', '0s'].some(zero => zero === value)
      ? undefined
      : value;
  }
  const entries = Object.entries(value)
    .map(([key, field]) => [key, withoutZeros(field)])
    .filter(([, field]) => field !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

async function readObjects(kubectl: Kubectl) {
  const read = async (namespace: string, name: string, key: string) =>
    parse(
      await kubectl([
        'get',
        `configmap/${name}`,
        `--namespace=${namespace}`,
        `--output=jsonpath={.data.${key}}`,
      ]),
    );
  const { items } = await kubectl.json<{ items: Rbac[] }>([
    'get',
    'roles,rolebindings,clusterroles,clusterrolebindings',
    '--all-namespaces',
  ]);
  return {
    cluster: await read(
      'kube-system',
      'kubeadm-config',
      'ClusterConfiguration',
    ),
    kubelet: await read('kube-system', 'kubelet-config', 'kubelet'),
    clusterInfo: await read('kube-public', 'cluster-info', 'kubeconfig'),
    rbac: items.map(({ kind, metadata, roleRef, subjects, ...role }) => ({
      kind,
      name: metadata.name,
      namespace: metadata.namespace,
      // A controller fills in an aggregated role's rules, in its own time.
      rules: role.aggregationRule ?? role.rules,
      roleRef,
      subjects: subjects?.sort((a, b) => a.name.localeCompare(b.name)),
    })),
  };
}

describe('the real kubeadm init, run over what a kubernetes cluster already has', () => {
  let ours: Awaited<ReturnType<typeof readObjects>>;
  let theirs: typeof ours;

  beforeAll(async () => {
    const network = { podCidr: '10.60.0.0/16', serviceCidr: '10.61.0.0/20' };
    const [{ name, version, status }, device] = await Promise.all([
      createReadyCluster({ distribution: 'kubernetes', network }),
      createDevice(),
    ]);
    const { kubeconfig } = await admin.createKubeconfig(name, {});
    const kubectl = kubectlWith(kubeconfig);
    ours = await readObjects(kubectl);

    const config = [
      {
        apiVersion: 'kubeadm.k8s.io/v1beta4',
        kind: 'ClusterConfiguration',
        clusterName: name,
        kubernetesVersion: version,
        controlPlaneEndpoint: new URL(String(status.endpoint)).host,
        networking: {
          podSubnet: network.podCidr,
          serviceSubnet: network.serviceCidr,
        },
      },
      {
        apiVersion: 'kubelet.config.k8s.io/v1beta1',
        kind: 'KubeletConfiguration',
        serverTLSBootstrap: true,
        ...kubeletSettings,
      },
    ]
      .map(document => JSON.stringify(document))
      .join('\n---\n');
    const flags = '--config /tmp/config --kubeconfig /tmp/kubeconfig';
    await runOn(
      device,
      [
        `echo ${btoa(config)} | base64 -d > /tmp/config`,
        `echo ${btoa(kubeconfig)} | base64 -d > /tmp/kubeconfig`,
        `kubeadm init phase upload-config all ${flags}`,
        `kubeadm init phase bootstrap-token ${flags}`,
      ].join(' && '),
    );
    theirs = await readObjects(kubectl);
  });

  it("changes no role or binding, but to approve every token's requests and not only the workers'", () => {
    const approvingAll = JSON.stringify(ours.rbac).replace(
      'edge-cluster:workers',
      'kubeadm:default-node-token',
    );

    expect(theirs.rbac).not.toEqual(ours.rbac);
    expect(theirs.rbac).toEqual(JSON.parse(approvingAll));
  });

  it('gives kubelets the same configuration', () => {
    expect(theirs.kubelet).not.toEqual(ours.kubelet);
    expect(withoutZeros(theirs.kubelet)).toEqual(withoutZeros(ours.kubelet));
  });

  it('describes the same cluster, but for how kubeadm would run its control plane', () => {
    expect(withoutZeros(theirs.cluster)).toEqual({
      ...ours.cluster,
      caCertificateValidityPeriod: expect.any(String),
      certificateValidityPeriod: expect.any(String),
      encryptionAlgorithm: expect.any(String),
      etcd: expect.any(Object),
      imageRepository: expect.any(String),
    });
  });

  it('publishes the same address and CA', () => {
    expect(theirs.clusterInfo).not.toEqual(ours.clusterInfo);
    expect(withoutZeros(theirs.clusterInfo)).toEqual(ours.clusterInfo);
  });
});
