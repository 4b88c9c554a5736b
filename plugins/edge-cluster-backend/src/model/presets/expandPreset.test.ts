import { expand, objectOf, templateOf } from './__testUtils__/expand';

const image = 'example.com/cloud:v1';
const UNINITIALIZED = 'node.cloudprovider.kubernetes.io/uninitialized';

describe('the charts', () => {
  it('keeps Portainer inside the cluster, behind TLS and a password', () => {
    expect(expand({ name: 'portainer' })).toMatchObject({
      namespace: 'portainer',
      helm: {
        repository: { url: 'https://portainer.github.io/k8s' },
        chart: 'portainer',
      },
      values: {
        service: { type: 'ClusterIP' },
        tls: { force: true },
        adminPassword: { existingSecret: 'portainer-admin' },
      },
    });
  });

  it.each(['k3s', 'kubernetes'] as const)(
    'gives edge-core the only type that it knows, on %s',
    distribution => {
      expect(expand({ name: 'edge-core' }, { distribution }).values).toEqual({
        pod: { edgeClusterType: 'K3S' },
      });
    },
  );

  it.each(['portainer', 'edge-core'])(
    'takes %s from a mirror, at another version',
    name => {
      const repository = {
        url: 'oci://example.com/charts',
        credentialsSecret: 'mirror',
      };
      expect(expand({ name, repository, version: '9.9.9' }).helm).toEqual({
        repository,
        chart: name,
        version: '9.9.9',
      });
    },
  );
});

describe('cloud-controller-manager', () => {
  const preset = expand({
    name: 'cloud-controller-manager',
    image,
    args: ['--cloud-provider=azure'],
  });
  const { spec } = templateOf(preset);

  it('is the one that needs an external cloud provider', () => {
    expect(preset.externalCloudProvider).toBe(true);
    expect(
      expand({ name: 'cloud-node-manager', image }).externalCloudProvider,
    ).toBeUndefined();
  });

  it("runs the image's own command, for this cluster", () => {
    expect(spec.containers[0].command).toBeUndefined();
    expect(spec.containers[0].args).toEqual([
      '--cluster-name=store-042',
      '--cluster-cidr=10.52.0.0/16',
      '--cloud-provider=azure',
    ]);
  });

  it('starts on a node that waits for it, and leaves one that dies', () => {
    expect(spec.hostNetwork).toBe(true);
    expect(
      spec.tolerations?.map(({ key, effect }) => `${key}:${effect}`),
    ).toEqual([
      `${UNINITIALIZED}:NoSchedule`,
      'node.kubernetes.io/not-ready:NoSchedule',
      'node.kubernetes.io/network-unavailable:NoSchedule',
    ]);
    expect(objectOf(preset, 'Deployment')).toMatchObject({
      spec: { strategy: { type: 'Recreate' } },
    });
  });
});

it('runs cloud-node-manager on every device, for that device', () => {
  const preset = expand({ name: 'cloud-node-manager', image });
  expect(preset.objects?.map(({ kind }) => kind)).toEqual([
    'ServiceAccount',
    'ClusterRole',
    'ClusterRoleBinding',
    'DaemonSet',
  ]);
  expect(objectOf(preset, 'DaemonSet')).not.toHaveProperty('spec.replicas');
  expect(templateOf(preset).spec).toMatchObject({
    hostNetwork: true,
    tolerations: [{ operator: 'Exists' }],
    containers: [
      { command: ['cloud-node-manager'], args: ['--node-name=$(NODE_NAME)'] },
    ],
  });
});

describe('cluster-autoscaler', () => {
  const config = { name: 'cluster-autoscaler', image, cloudProvider: 'azure' };

  it('gets a flag for each node group', () => {
    const nodeGroups = [
      { name: 'tills', min: 0, max: 3 },
      { name: '$(CLUSTER_NAME)-gpu', min: 1, max: 1 },
    ];
    expect(
      templateOf(expand({ ...config, nodeGroups, args: ['--v=4'] })).spec
        .containers[0].args,
    ).toEqual([
      '--cloud-provider=azure',
      '--nodes=0:3:tills',
      '--nodes=1:1:$(CLUSTER_NAME)-gpu',
      '--v=4',
    ]);
  });

  it("uses its device's network only when told to", () => {
    expect(templateOf(expand(config)).spec.hostNetwork).toBe(false);
    expect(
      templateOf(expand({ ...config, hostNetwork: true })).spec.hostNetwork,
    ).toBe(true);
  });
});
