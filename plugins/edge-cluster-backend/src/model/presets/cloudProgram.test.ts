import { expand, objectOf, templateOf } from './__testUtils__/expand';

const image = 'example.com/cloud:v1';

describe.each([
  { name: 'cloud-controller-manager', image },
  { name: 'cloud-node-manager', image },
  { name: 'cluster-autoscaler', image, cloudProvider: 'azure' },
])('$name', base => {
  const podWith = (fields: object) =>
    templateOf(expand({ ...base, ...fields })).spec;

  it('runs on any Linux device, and never on a worker pod', () => {
    const { nodeSelector, affinity } = podWith({});
    expect(nodeSelector).toEqual({ 'kubernetes.io/os': 'linux' });
    expect(
      affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution
        ?.nodeSelectorTerms,
    ).toEqual([
      {
        matchExpressions: [
          { key: 'edgecluster.dev/worker', operator: 'DoesNotExist' },
        ],
      },
    ]);
  });

  it('runs as the account that its role is bound to, with the added rules', () => {
    const rule = {
      apiGroups: ['example.com'],
      resources: ['pools'],
      verbs: ['get'],
    };
    const preset = expand({ ...base, rules: [rule] });
    const name = templateOf(preset).spec.serviceAccountName;
    const role = objectOf(preset, 'ClusterRole');
    expect(role?.rules).toContainEqual(rule);
    expect(objectOf(preset, 'ServiceAccount')?.metadata).toEqual({ name });
    expect(objectOf(preset, 'ClusterRoleBinding')).toMatchObject({
      roleRef: role?.metadata,
      subjects: [{ kind: 'ServiceAccount', name, namespace: 'kube-system' }],
    });
    expect(preset.namespace).toBe('kube-system');
  });

  it('takes its image, command and placement from config', () => {
    const toleration = { key: 'example.com/pool', operator: 'Exists' };
    const pod = podWith({
      command: ['/manager'],
      nodeSelector: { rack: 7 },
      tolerations: [toleration],
    });
    expect(pod.containers).toMatchObject([{ image, command: ['/manager'] }]);
    expect(pod.nodeSelector).toEqual({
      'kubernetes.io/os': 'linux',
      rack: '7',
    });
    expect(pod.tolerations).toEqual([
      ...(podWith({}).tolerations ?? []),
      toleration,
    ]);
  });
});

const base = { name: 'cloud-controller-manager', image };

it("sets the cluster's variables first, and each name once", () => {
  const preset = expand(
    {
      ...base,
      env: { RETRIES: 3, POD_CIDR: '10.9.0.0/16', TOKEN: 'plain' },
      secretEnv: { TOKEN: { secret: 'cloud', key: 'token' } },
    },
    { api: { host: '192.0.2.7', port: 443 } },
  );
  expect(templateOf(preset).spec.containers[0].env).toEqual([
    { name: 'CLUSTER_NAME', value: 'store-042' },
    { name: 'POD_CIDR', value: '10.9.0.0/16' },
    {
      name: 'NODE_NAME',
      valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath: 'spec.nodeName' } },
    },
    { name: 'KUBERNETES_SERVICE_HOST', value: '192.0.2.7' },
    { name: 'KUBERNETES_SERVICE_PORT', value: '443' },
    { name: 'RETRIES', value: '3' },
    {
      name: 'TOKEN',
      valueFrom: { secretKeyRef: { name: 'cloud', key: 'token' } },
    },
  ]);
});

it('mounts each volume, read-only unless it is scratch space or told otherwise', () => {
  const volumes = [
    { mountPath: '/a', secret: 'cloud', subPath: 'cloud.json' },
    { mountPath: '/b', configMap: 'settings' },
    { mountPath: '/c', hostPath: '/var/log', readOnly: false },
    { mountPath: '/d', emptyDir: true },
  ];
  const { spec } = templateOf(expand({ ...base, volumes }));
  expect(
    spec.containers[0].volumeMounts?.map(mount => ({
      ...mount,
      ...spec.volumes?.find(({ name }) => name === mount.name),
    })),
  ).toMatchObject([
    {
      mountPath: '/a',
      readOnly: true,
      subPath: 'cloud.json',
      secret: { secretName: 'cloud' },
    },
    { mountPath: '/b', readOnly: true, configMap: { name: 'settings' } },
    { mountPath: '/c', readOnly: false, hostPath: { path: '/var/log' } },
    { mountPath: '/d', readOnly: false, emptyDir: {} },
  ]);
});

describe('ConfigMaps and Secrets', () => {
  const files = {
    configMaps: { settings: { zone: 1 } },
    secrets: { cloud: { token: 'hunter2' } },
  };
  const preset = expand({ ...base, ...files });

  it('come before the pods, which hold no secret', () => {
    expect(preset.objects?.slice(-3)).toMatchObject([
      {
        kind: 'ConfigMap',
        metadata: { name: 'settings' },
        data: { zone: '1' },
      },
      {
        kind: 'Secret',
        metadata: { name: 'cloud' },
        data: { token: 'aHVudGVyMg==' },
      },
      { kind: 'Deployment' },
    ]);
    expect(JSON.stringify(templateOf(preset))).not.toMatch(
      /hunter2|aHVudGVyMg/,
    );
  });

  it('restart the pods when they change, and only then', () => {
    const templateWith = (change: object) =>
      templateOf(expand({ ...base, ...files, ...change }));
    expect(templateWith({})).toEqual(templateOf(preset));
    expect(templateWith({ configMaps: { settings: { zone: 2 } } })).not.toEqual(
      templateOf(preset),
    );
    expect(
      templateWith({ secrets: { cloud: { token: 'hunter3' } } }),
    ).not.toEqual(templateOf(preset));
  });
});
