import type { JsonObject } from '@backstage/types';
import type {
  ClusterSpecInput,
  DistributionName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1PodSpec, V1StatefulSetSpec } from '@kubernetes/client-node';
import { createHash } from 'node:crypto';
import { parse as parseYaml } from 'yaml';
import { distributionOf } from '.';
import { TEST_BACKUPS, testSettings } from '../__testUtils__/testSettings';
import type { Manifest } from '../kube/objects';
import type { Component } from '../model/names';
import { createIdentityFiles, Identity, readIdentity } from '../pki/identity';
import { workerNodePassword } from '../pki/workerCredentials';
import { testPlan } from './__testUtils__/testPlan';
import type { ApiAddresses, Workload } from './Distribution';
import { apiAddresses } from './common/apiService';
import { datastoreWorkload } from './common/datastore';
import { statefulSet } from './common/statefulSet';
import { kubernetesImages } from './kubernetes/images';

const TOKEN = {
  id: 'abcdef',
  secret: '0123456789abcdef',
  expiresAt: new Date('2027-01-31T18:00:00.123Z'),
};
const NETWORK = { podCidr: '10.8.0.0/16', serviceCidr: '10.9.0.0/24' };
const CLOUD = {
  addons: {
    cloud: { preset: { name: 'cloud-controller-manager', image: 'a' } },
  },
};
const WITH_CLOUD = { addons: [{ name: 'cloud' }] };

let identity: Identity;

beforeAll(async () => {
  identity = readIdentity(await createIdentityFiles('abc123'));
});

/** All that a cluster with two workers, behind a load balancer, is made of. */
function render(input: Partial<ClusterSpecInput>, config: JsonObject = {}) {
  const settings = testSettings(config);
  const base = testPlan({ workers: { count: 2 }, ...input }, settings);
  const service = {
    spec: { clusterIP: '10.96.0.7' },
    status: { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } },
  };
  const api = apiAddresses(base, service, undefined) as ApiAddresses;
  const plan = { ...base, identity, api };
  const distribution = distributionOf(plan.spec, settings.distributions);
  const part = (component: Component, workload: Workload) => {
    const set = statefulSet({ component, plan, workload, configHash: 'hash' })
      .body.spec as V1StatefulSetSpec;
    const { files, certificates } = workload;
    const pod = set.template.spec as V1PodSpec;
    return {
      workload,
      files,
      certificates,
      set,
      // Sidecars count as containers here.
      pod: {
        ...pod,
        containers: [...(pod.initContainers ?? []), ...pod.containers],
      },
    };
  };
  const datastore = part(
    'datastore',
    datastoreWorkload(plan, identity, distribution.datastoreImage),
  );
  const server = part('server', distribution.server(plan));
  const worker = part('worker', distribution.worker(plan));
  const parts = [datastore, server, worker];
  return {
    plan,
    distribution,
    datastore,
    server,
    worker,
    parts,
    containers: parts.flatMap(({ pod }) => pod.containers),
    bootstrap: distribution.bootstrap(plan),
    joinFiles: distribution.workerJoinFiles(plan, TOKEN),
  };
}

const profile = (fields: JsonObject) => ({ profiles: { default: fields } });

/** A secret, or one line of it if it is a PEM file. */
const traceOf = (secret: string) => secret.split('\n')[2] ?? secret;

describe.each<DistributionName>(['k3s', 'kubernetes'])('%s', distribution => {
  it('restarts no container before it has failed for five minutes', () => {
    for (const { livenessProbe } of render({ distribution }).containers) {
      const { periodSeconds = 0, failureThreshold = 0 } = livenessProbe ?? {};
      expect(periodSeconds * failureThreshold).toBe(300);
    }
  });

  it('holds elections only among several servers', () => {
    const elects = (servers: number) =>
      !JSON.stringify(
        render({ distribution, servers }).server.workload,
      ).includes('leader-elect=false');
    expect([1, 3].map(elects)).toEqual([false, true]);
  });

  it('probes the first container of each pod three ways, with no initial delay', () => {
    for (const { pod } of render({ distribution }).parts) {
      const [container] = pod.containers;
      const { startupProbe, readinessProbe, livenessProbe } = container;
      for (const probe of [startupProbe, readinessProbe, livenessProbe]) {
        expect(probe).toHaveProperty('httpGet.path');
        expect(probe).not.toHaveProperty('initialDelaySeconds');
      }
    }
  });

  it('runs its control plane at the restricted Pod Security level', () => {
    const { datastore, server } = render({ distribution });
    for (const { pod } of [datastore, server]) {
      expect(pod.securityContext).toMatchObject({
        runAsNonRoot: true,
        seccompProfile: { type: 'RuntimeDefault' },
      });
      expect(pod.securityContext?.runAsUser).toBeGreaterThan(0);
      for (const { securityContext } of pod.containers) {
        expect(securityContext).not.toHaveProperty('privileged');
        expect(securityContext).toMatchObject({
          allowPrivilegeEscalation: false,
          capabilities: { drop: ['ALL'] },
        });
        expect(['NET_BIND_SERVICE']).toEqual(
          expect.arrayContaining(securityContext?.capabilities?.add ?? []),
        );
      }
    }
  });

  it("gives no pod the host's credentials or Service variables", () => {
    for (const { pod } of render({ distribution }).parts) {
      expect(pod).toMatchObject({
        automountServiceAccountToken: false,
        enableServiceLinks: false,
      });
    }
  });

  it('hands each secret only to those that need it, and never in a pod spec', () => {
    const { parts, bootstrap, datastore, server, worker, joinFiles } = render({
      distribution,
    });
    const secrets: Record<string, string> = {
      ...Object.fromEntries(
        Object.entries(identity).map(([name, value]) => [
          name,
          traceOf(typeof value === 'string' ? value : value.key),
        ]),
      ),
      nodePassword: workerNodePassword(identity.workerSeed),
      joinToken: TOKEN.secret,
    };
    const secretsIn = (value: unknown) =>
      Object.keys(secrets).filter(name =>
        JSON.stringify(value).includes(secrets[name]),
      );
    expect(secretsIn([parts.map(({ set }) => set), bootstrap])).toEqual([]);
    expect(secretsIn(datastore.files)).toEqual([]);
    expect(secretsIn(joinFiles)).toEqual(['joinToken']);
    expect(secretsIn(worker.files)).toEqual(
      { k3s: ['nodePassword'], kubernetes: [] }[distribution],
    );
    expect(secretsIn(server.files)).toEqual(
      expect.arrayContaining(['serverCa', 'encryptionKey']),
    );
    expect(secretsIn(server.files)).not.toContain('datastoreCa');
    expect(secretsIn(server.files)).not.toContain('workerSeed');
  });

  it.each([{ size: '2Gi' }, { ephemeral: true }])(
    'provides every file and volume that it refers to, with %j',
    storage => {
      const { parts } = render({ distribution, storage });
      for (const { files, certificates, set, pod } of parts) {
        const paths = JSON.stringify([pod.containers, files]).matchAll(
          /\/etc\/edge-cluster\/([\w.-]+)/g,
        );
        expect([
          ...Object.keys(files),
          ...Object.keys(certificates).flatMap(name => [
            `${name}.crt`,
            `${name}.key`,
          ]),
        ]).toEqual(expect.arrayContaining([...paths].map(match => match[1])));

        const volumes = [
          ...(pod.volumes ?? []),
          ...(set.volumeClaimTemplates ?? []).map(claim => claim.metadata),
        ].map(volume => volume?.name);
        const mounts = pod.containers.flatMap(
          ({ volumeMounts = [] }) => volumeMounts,
        );
        expect(volumes).toEqual([...new Set(volumes)]);
        expect(volumes).toEqual(
          expect.arrayContaining(mounts.map(({ name }) => name)),
        );
      }
    },
  );

  it.each([
    [{ size: '3Gi' }, ['3Gi', undefined, '7Gi']],
    [{ ephemeral: true }, [undefined, undefined, undefined]],
  ])('with %j claims %j', (storage, sizes) => {
    const { parts } = render(
      { distribution, storage },
      profile({ storageClassName: 'fast', workerStorageSize: '7Gi' }),
    );
    const claims = parts.map(({ set }) => set.volumeClaimTemplates?.[0].spec);
    expect(claims.map(claim => claim?.resources?.requests?.storage)).toEqual(
      sizes,
    );
    expect(claims.map(claim => claim?.storageClassName)).toEqual(
      sizes.map(size => size && 'fast'),
    );
  });

  it('keeps the claims of a StatefulSet that exists', () => {
    const { plan, worker } = render(
      { distribution },
      profile({ storageClassName: 'new' }),
    );
    const existingClaims = [{ spec: { storageClassName: 'old' } }];
    const { body } = statefulSet({
      component: 'worker',
      plan,
      workload: worker.workload,
      configHash: 'hash',
      existingClaims,
    });
    expect(body.spec).toHaveProperty('volumeClaimTemplates', existingClaims);
  });

  it('places the control plane by the profile, and workers by the host', () => {
    const placement = (pool: string) => ({
      nodeSelector: { pool },
      tolerations: [{ key: pool, operator: 'Exists' }],
    });
    const { parts } = render(
      { distribution },
      {
        ...profile(placement('control')),
        hosts: { a: { inCluster: true, workerPods: placement('risky') } },
      },
    );
    expect(
      parts.map(({ pod: { nodeSelector, tolerations } }) => ({
        nodeSelector,
        tolerations,
      })),
    ).toEqual(['control', 'control', 'risky'].map(placement));
    expect(parts.map(({ set }) => set.replicas)).toEqual([1, 1, 2]);
  });

  it("gives every pod the profile's priority and way of pulling", () => {
    const { parts } = render(
      { distribution },
      profile({
        priorityClassName: 'high',
        imagePullPolicy: 'Never',
        imagePullSecrets: ['identity'],
      }),
    );
    for (const { pod } of parts) {
      expect(pod).toMatchObject({
        priorityClassName: 'high',
        imagePullSecrets: [{ name: 'pull-identity' }],
        containers: pod.containers.map(() => ({ imagePullPolicy: 'Never' })),
      });
    }
  });

  it("gives each container the profile's resources for it", () => {
    const cpus = {
      datastore: '1',
      server: '2',
      controllerManager: '3',
      scheduler: '4',
      tunnel: '6',
      worker: '5',
    };
    const resources = Object.fromEntries(
      Object.entries(cpus).map(([name, cpu]) => [name, { limits: { cpu } }]),
    );
    const { containers } = render({ distribution }, profile({ resources }));
    expect(containers.map(each => each.resources?.limits?.cpu)).toEqual(
      { k3s: ['1', '2', '5'], kubernetes: ['1', '2', '3', '4', '6', '5'] }[
        distribution
      ],
    );
  });

  it("gives the server's containers the profile's environment", () => {
    const { server } = render(
      { distribution },
      profile({ serverEnv: { GOGC: 'forty-two' } }),
    );
    for (const { env = [] } of server.pod.containers) {
      const { value, valueFrom } =
        env.find(({ name }) => name === 'GOGC') ?? {};
      expect(value ?? server.files[String(valueFrom?.secretKeyRef?.key)]).toBe(
        'forty-two',
      );
    }
  });

  it("gives the profile's gcPercent to the servers and the datastore", () => {
    const { server, datastore } = render(
      { distribution },
      profile({ gcPercent: 40 }),
    );
    for (const { env } of [server, datastore].flatMap(
      ({ pod }) => pod.containers,
    )) {
      expect(env).toContainEqual({ name: 'GOGC', value: '40' });
    }
  });

  it("passes the profile's flags to each program, in place of ours", () => {
    const serverArgs = {
      apiServer: { v: 1, 'endpoint-reconciler-type': 'lease' },
      controllerManager: { v: 2 },
      scheduler: { v: 3 },
    };
    const { server } = render({ distribution }, profile({ serverArgs }));
    const flagsByProgram: string[][] =
      distribution === 'k3s'
        ? ['apiserver', 'controller-manager', 'scheduler'].map(
            name => parseYaml(server.files['config.yaml'])[`kube-${name}-arg`],
          )
        : server.pod.containers
            .slice(0, 3)
            .map(({ command = [] }) =>
              command.map(flag => flag.replace(/^--/, '')),
            );
    expect(
      flagsByProgram.map(flags =>
        flags.filter(flag => /^(v|endpoint-reconciler-type)=/.test(flag)),
      ),
    ).toEqual([['endpoint-reconciler-type=lease', 'v=1'], ['v=2'], ['v=3']]);
  });

  it("lays the profile's kubelet settings over ours", () => {
    const kubeletWith = (kubelet: JsonObject) =>
      JSON.parse(
        render({ distribution }, profile({ kubelet })).worker.files[
          'kubelet.json'
        ],
      );
    const ours = kubeletWith({});
    const webhook = { cacheTTL: '30s' };
    expect(
      kubeletWith({ failSwapOn: true, authentication: { webhook } }),
    ).toEqual({
      ...ours,
      failSwapOn: true,
      authentication: { ...ours.authentication, webhook },
    });
  });

  it("sends nodes and pods to the profile's API port", () => {
    const { bootstrap, worker, joinFiles } = render(
      { distribution },
      profile({ apiPort: 8443 }),
    );
    const ports = [{ port: 8443 }];
    expect(bootstrap.ApiEndpointsApplied.map(({ body }) => body)).toMatchObject(
      [
        { subsets: [{ addresses: [{ ip: '192.0.2.1' }], ports }] },
        {
          addressType: 'IPv4',
          endpoints: [{ addresses: ['192.0.2.1'] }],
          ports,
        },
      ],
    );
    expect(JSON.stringify([worker.files, joinFiles])).toContain(
      'https://api.ec-abc123.svc:8443',
    );
  });

  it('encrypts Secrets with our key, and opens only health and discovery to strangers', () => {
    const { files } = render({ distribution }).server;
    expect(JSON.parse(files['encryption.json']).resources).toMatchObject([
      {
        resources: ['secrets'],
        providers: [
          { secretbox: { keys: [{ secret: identity.encryptionKey }] } },
        ],
      },
    ]);
    expect(JSON.parse(files['authentication.json']).anonymous).toEqual({
      enabled: true,
      conditions: [
        { path: '/readyz' },
        { path: '/livez' },
        ...{
          k3s: [],
          kubernetes: [
            { path: '/api/v1/namespaces/kube-public/configmaps/cluster-info' },
          ],
        }[distribution],
      ],
    });
  });

  it('restarts no pod for an edit that does not concern it', () => {
    const before = render({ distribution });
    const after = render({
      distribution,
      owner: 'ops',
      description: 'Tills',
      labels: { a: 'b' },
      workers: { count: 5 },
    });
    const running = ({ parts }: typeof before) =>
      parts.map(({ workload, set }) => [workload, set.template]);
    expect(running(after)).toEqual(running(before));
  });
});

describe('images', () => {
  const imagesOf = (distribution: DistributionName, config?: JsonObject) => {
    const { containers, bootstrap, worker } = render({ distribution }, config);
    const inTenant = JSON.stringify(bootstrap).matchAll(/"image":"(.+?)"/g);
    const pause = worker.files['containerd.toml']?.match(/_image = "(.+)"/);
    return [
      ...containers.map(({ image }) => image),
      ...[...inTenant, ...(pause ? [pause] : [])].map(match => match[1]),
    ];
  };

  it('default to the public ones', () => {
    expect(imagesOf('k3s')).toEqual([
      'registry.k8s.io/etcd:3.6.16-0',
      'docker.io/rancher/k3s:v1.36.6-k3s1',
      'docker.io/rancher/k3s:v1.36.6-k3s1',
    ]);
    expect(imagesOf('kubernetes')).toEqual([
      'registry.k8s.io/etcd:3.6.16-0',
      'registry.k8s.io/kube-apiserver:v1.36.6',
      'registry.k8s.io/kube-controller-manager:v1.36.6',
      'registry.k8s.io/kube-scheduler:v1.36.6',
      'registry.k8s.io/kas-network-proxy/proxy-server:v0.36.0',
      expect.stringMatching(
        /^docker\.io\/kindest\/node:v1\.36\.4@sha256:[0-9a-f]{64}$/,
      ),
      'registry.k8s.io/kube-proxy:v1.36.6',
      'registry.k8s.io/coredns/coredns:v1.12.1',
      'ghcr.io/flannel-io/flannel-cni-plugin:v1.8.0-flannel1',
      'ghcr.io/flannel-io/flannel:v0.27.4',
      'docker.io/library/busybox:1.37',
      'registry.k8s.io/kas-network-proxy/proxy-agent:v0.36.0',
      'docker.io/rancher/local-path-provisioner:v0.0.37',
      'registry.k8s.io/pause:3.10.1',
    ]);
  });

  it.each(['v1.35.10', 'v1.37.3'])(
    'have the tested Konnectivity in %s',
    version => {
      expect(kubernetesImages({ version, images: {} })).toMatchObject({
        tunnelServer: 'registry.k8s.io/kas-network-proxy/proxy-server:v0.36.0',
        tunnelAgent: 'registry.k8s.io/kas-network-proxy/proxy-agent:v0.36.0',
      });
    },
  );

  it.each<[DistributionName, string, string[]]>([
    ['k3s', 'v1.36.3+k3s1', ['datastore', 'server', 'worker']],
    [
      'kubernetes',
      'v1.35.0',
      [
        ...['datastore', 'apiServer', 'controllerManager', 'scheduler'],
        ...[
          'tunnelServer',
          'worker',
          'kubeProxy',
          'coreDns',
          'flannelCni',
          'flannel',
          'busybox',
          'tunnelAgent',
          'localPath',
          'pause',
        ],
      ],
    ],
  ])('of %s can each be replaced', (distribution, version, names) => {
    const images = Object.fromEntries(names.map(name => [name, `my/${name}`]));
    const distributions = {
      [distribution]: { versions: [{ version, images }] },
    };
    expect(imagesOf(distribution, { distributions })).toEqual(
      names.map(name => images[name]),
    );
  });

  it('name their registry, and a node image by its digest, in every version on offer', () => {
    const settings = testSettings({ backups: TEST_BACKUPS });
    const offered = Object.entries(settings.distributions).flatMap(
      ([name, { versions }]) =>
        versions.map(({ version }) =>
          render({ distribution: name as DistributionName, version }),
        ),
    );
    const images = [
      settings.helm.image,
      settings.backups?.transferImage,
      ...offered.flatMap(({ containers, distribution }) => [
        distribution.busyboxImage,
        ...containers.map(({ image }) => image),
      ]),
    ];

    expect(offered).toHaveLength(6);
    expect(
      images.filter(image => !/^[\w-]+(\.[\w-]+)+\//.test(`${image}`)),
    ).toEqual([]);
    expect(
      images.filter(image => /kindest\/node:[^@]*$/.test(`${image}`)),
    ).toEqual([]);
  });

  it('are not guessed for a version that is not on offer', () => {
    expect(() => render({ version: 'v1.36.3+k3s1' })).toThrow('not on offer');
  });
});

describe('k3s alone', () => {
  it("gives workers the profile's registries, and their pod's own DNS", () => {
    const k3sRegistries = {
      mirrors: { 'docker.io': { endpoint: ['https://mirror.example'] } },
    };
    const { server, worker } = render(
      {},
      profile({ k3sRegistries, k3sSystemRegistry: 'mirror.example' }),
    );

    expect(
      parseYaml(server.files['config.yaml'])['system-default-registry'],
    ).toBe('mirror.example');
    expect(parseYaml(worker.files['config.yaml'])).toMatchObject({
      'private-registry': '/etc/edge-cluster/registries.yaml',
      'resolv-conf': '/etc/resolv.conf',
    });
    expect(parseYaml(worker.files['registries.yaml'])).toEqual(k3sRegistries);
  });

  it('configures an agentless server on the external datastore', () => {
    const { server, datastore, plan } = render({ network: NETWORK });
    const config = parseYaml(server.files['config.yaml']);
    expect(config).toMatchObject({
      'disable-agent': true,
      'egress-selector-mode': 'cluster',
      'tls-san': plan.api.names,
      'cluster-cidr': NETWORK.podCidr,
      'service-cidr': NETWORK.serviceCidr,
    });
    expect(datastore.certificates.member.hosts).toContain(
      new URL(config['datastore-endpoint']).hostname,
    );
    for (const key of ['server', 'cluster-init', 'secrets-encryption']) {
      expect(config).not.toHaveProperty(key);
    }
    expect(Object.values(config)).not.toContainEqual([]);
  });

  it.each<[JsonObject, object]>([
    [{}, { 'flannel-backend': 'vxlan', disable: ['metrics-server'] }],
    [
      { podNetwork: 'wireguard-native', k3sDisable: ['traefik', 'servicelb'] },
      {
        'flannel-backend': 'wireguard-native',
        disable: ['traefik', 'servicelb'],
      },
    ],
    [
      { podNetwork: 'none' },
      {
        'flannel-backend': 'none',
        'disable-network-policy': true,
        disable: ['metrics-server'],
      },
    ],
  ])('follows the profile %j', (fields, settings) => {
    const { files } = render({}, profile(fields)).server;
    expect(
      Object.fromEntries(
        Object.entries(parseYaml(files['config.yaml'])).filter(([key]) =>
          /^(flannel|disable(?!-agent))/.test(key),
        ),
      ),
    ).toEqual(settings);
  });

  it('leaves load balancers and nodes to a cloud controller among its add-ons', () => {
    const { files } = render(WITH_CLOUD, {
      ...CLOUD,
      ...profile({ k3sDisable: ['traefik'] }),
    }).server;
    expect(parseYaml(files['config.yaml'])).toMatchObject({
      'disable-cloud-controller': true,
      disable: ['traefik', 'servicelb'],
    });
  });

  it('pins the exact bytes of the CA file in the join token', () => {
    const { server, joinFiles } = render({});
    const hash = createHash('sha256')
      .update(server.files['server-ca.crt'])
      .digest('hex');
    expect(joinFiles.token).toBe(`K10${hash}::abcdef.0123456789abcdef`);
  });
});

describe('kubernetes alone', () => {
  it("uses the cluster's ranges throughout", () => {
    const { parts, server, worker, bootstrap } = render({
      distribution: 'kubernetes',
      network: NETWORK,
    });
    expect(JSON.stringify([parts, bootstrap])).not.toMatch(/10\.5[23]\.0\./);
    expect(server.certificates.serving.hosts).toContain('10.9.0.1');
    expect(JSON.parse(worker.files['kubelet.json']).clusterDNS).toEqual([
      '10.9.0.10',
    ]);
    expect(
      bootstrap.DnsApplied.find(({ metadata }) => metadata.name === 'kube-dns')
        ?.body,
    ).toHaveProperty('spec.clusterIP', '10.9.0.10');
  });

  const dataOf = (objects: Manifest[], name: string) =>
    objects.find(
      ({ type, metadata }) =>
        type.kind === 'ConfigMap' && metadata.name === name,
    )?.body.data as Record<string, string>;

  it.each([
    ['vxlan', 'vxlan'],
    ['host-gw', 'host-gw'],
    ['wireguard-native', 'wireguard'],
  ])("runs %s as flannel's %s", (podNetwork, Type) => {
    const { bootstrap } = render(
      { distribution: 'kubernetes', network: NETWORK },
      profile({ podNetwork }),
    );
    expect(
      JSON.parse(
        dataOf(bootstrap.PodNetworkApplied, 'kube-flannel-cfg')[
          'net-conf.json'
        ],
      ),
    ).toEqual({ Network: NETWORK.podCidr, Backend: { Type } });
  });

  it('leaves out only the pod network when the profile has none, and ignores k3sDisable', () => {
    const { bootstrap } = render(
      { distribution: 'kubernetes' },
      profile({ podNetwork: 'none', k3sDisable: ['coredns'] }),
    );
    expect(bootstrap).toEqual({
      ...render({ distribution: 'kubernetes' }).bootstrap,
      PodNetworkApplied: [],
      TunnelAgentApplied: expect.anything(),
    });
    expect(JSON.stringify(bootstrap.TunnelAgentApplied)).toContain(
      '{"name":"TAKES_ANY_ADDRESS","value":"true"}',
    );
  });

  it('tells kubeadm where the cluster is, whom to trust and how to run a kubelet', () => {
    const { bootstrap } = render(
      { distribution: 'kubernetes', network: NETWORK },
      profile({ kubelet: { cgroupDriver: 'cgroupfs' } }),
    );
    const { JoinAccessApplied: access, NodeConfigApplied: config } = bootstrap;
    expect(
      parseYaml(dataOf(access, 'cluster-info').kubeconfig).clusters,
    ).toEqual([
      {
        name: '',
        cluster: {
          server: 'https://192.0.2.1:7443',
          'certificate-authority-data': btoa(identity.serverCa.cert),
        },
      },
    ]);
    expect(
      parseYaml(dataOf(config, 'kubeadm-config').ClusterConfiguration),
    ).toMatchObject({
      kubernetesVersion: 'v1.36.6',
      controlPlaneEndpoint: '192.0.2.1:7443',
    });
    expect(parseYaml(dataOf(config, 'kubelet-config').kubelet)).toMatchObject({
      cgroupDriver: 'cgroupfs',
      clusterDNS: ['10.9.0.10'],
      rotateCertificates: true,
      authentication: { anonymous: { enabled: false } },
    });
  });

  it('has an external cloud provider only with a cloud controller among its add-ons', () => {
    const external = [{}, WITH_CLOUD].map(input =>
      render(
        { distribution: 'kubernetes', ...input },
        CLOUD,
      ).server.workload.containers[0].command?.includes(
        '--cloud-provider=external',
      ),
    );
    expect(external).toEqual([false, true]);
  });

  it('has workers trust the CA behind both of the certificates they meet', () => {
    const { server, worker, joinFiles } = render({
      distribution: 'kubernetes',
    });
    const { clusters, users } = parseYaml(joinFiles.kubeconfig);
    expect(users[0].user).toEqual({ token: 'abcdef.0123456789abcdef' });
    expect(atob(clusters[0].cluster['certificate-authority-data'])).toBe(
      server.certificates.serving.ca.cert,
    );
    expect(worker.files['ca.crt']).toBe(
      server.certificates['kubelet-client'].ca.cert,
    );
  });
});
