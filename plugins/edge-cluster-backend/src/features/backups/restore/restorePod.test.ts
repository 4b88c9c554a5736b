import type { V1PodSpec, V1StatefulSetSpec } from '@kubernetes/client-node';
import {
  TEST_BACKUPS,
  testSettings,
} from '../../../__testUtils__/testSettings';
import {
  createIdentityFiles,
  Identity,
  readIdentity,
} from '../../../pki/identity';
import { testPlan } from '../../../distributions/__testUtils__/testPlan';
import {
  datastoreWorkload,
  DEFAULT_DATASTORE_IMAGE,
} from '../../../distributions/common/datastore';
import { restoreClaim, restorePod } from './restorePod';
import {
  componentLabels,
  statefulSet,
} from '../../../distributions/common/statefulSet';

const plan = {
  ...testPlan({ servers: 3 }, testSettings({ backups: TEST_BACKUPS })),
  dataVolume: 'data-0123',
};

let identity: Identity;

beforeAll(async () => {
  identity = readIdentity(await createIdentityFiles('abc123'));
});

function render(image = DEFAULT_DATASTORE_IMAGE, revisionBump = 0) {
  const datastore = datastoreWorkload(plan, identity, image);
  const { metadata, body } = restorePod({
    plan,
    datastore,
    transferImage: 'busybox:1.37',
    operationId: '0123456789ab',
    revisionBump,
  });
  const pod = body.spec as V1PodSpec;
  const containers = [...(pod.initContainers ?? []), ...pod.containers];
  const [receive, restore, etcd] = containers;
  return { datastore, metadata, pod, containers, receive, restore, etcd };
}

describe('restorePod', () => {
  // One member, however many the cluster is to have: the others join it.
  const restore = [
    'snapshot',
    'restore',
    '/transfer/snapshot',
    '--name=datastore-0',
    '--data-dir=/var/lib/etcd/data',
    '--initial-cluster=datastore-0=https://datastore-0.datastore:2380',
    '--initial-advertise-peer-urls=https://datastore-0.datastore:2380',
    '--initial-cluster-token=0123456789ab',
  ];

  it.each([
    ['etcd:3.6.5-0', 0, 'etcdutl', []],
    [
      'etcd:3.6.5-0',
      180_000_000_000_000,
      'etcdutl',
      ['--bump-revision=180000000000000', '--mark-compacted=true'],
    ],
  ])('restores in %s, for a bump of %i', (image, bump, program, flags) => {
    expect(render(image, bump).restore).toMatchObject({
      image,
      command: [`/usr/local/bin/${program}`, ...restore, ...flags],
    });
  });

  it('passes the restricted Pod Security level', () => {
    const { pod, containers } = render();
    expect(pod.securityContext).toMatchObject({
      runAsNonRoot: true,
      seccompProfile: { type: 'RuntimeDefault' },
    });
    expect(pod.securityContext?.runAsUser).toBeGreaterThan(0);
    expect(containers.map(({ securityContext }) => securityContext)).toEqual(
      Array(3).fill({
        allowPrivilegeEscalation: false,
        readOnlyRootFilesystem: true,
        capabilities: { drop: ['ALL'] },
      }),
    );
    // The namespace's quota refuses a container that states none.
    expect(containers.map(({ resources }) => resources)).toEqual(
      Array(3).fill({
        ...plan.profile.resources.datastore,
        limits: { memory: '3584Mi' },
      }),
    );
  });

  it("has no key or credential but the datastore's own files", () => {
    const { pod, containers } = render();
    expect(pod.automountServiceAccountToken).toBe(false);
    expect(
      pod.volumes?.flatMap(({ secret }) => secret?.secretName ?? []),
    ).toEqual(['datastore']);
    expect(containers.flatMap(({ envFrom }) => envFrom ?? [])).toEqual([]);
    expect(containers.flatMap(({ env }) => env ?? [])).toEqual(
      containers.flatMap(() => [
        { name: 'GOMEMLIMIT', value: '2867MiB' },
        { name: 'POD_NAME', value: 'datastore-0' },
      ]),
    );
    const { s3, keys } = TEST_BACKUPS;
    for (const secret of [
      s3.accessKeyId,
      s3.secretAccessKey,
      keys[0].secret,
      'PRIVATE KEY',
    ]) {
      expect(JSON.stringify(pod)).not.toContain(secret);
    }
  });

  it("takes the snapshot on loopback, and stays out of the datastore's Service", () => {
    const { metadata, receive } = render();
    expect(receive.command?.join(' ')).toContain('httpd -p 127.0.0.1:8000 ');
    expect(metadata.labels).not.toMatchObject(componentLabels('datastore'));
  });

  it('fills the claim that the StatefulSet will use, and no other', () => {
    const { datastore, pod, etcd } = render();
    const set = statefulSet({
      component: 'datastore',
      plan,
      workload: datastore,
      configHash: 'hash',
    });
    const [template] =
      (set.body.spec as V1StatefulSetSpec).volumeClaimTemplates ?? [];
    const name = `${template.metadata?.name}-${set.metadata.name}-0`;
    expect(restoreClaim(plan)).toMatchObject({
      metadata: { name, labels: template.metadata?.labels },
      body: { spec: template.spec },
    });
    expect(pod.volumes?.filter(volume => volume.persistentVolumeClaim)).toEqual(
      [{ name: 'data-0123', persistentVolumeClaim: { claimName: name } }],
    );
    expect(etcd.volumeMounts).toContainEqual({
      name: 'data-0123',
      mountPath: '/var/lib/etcd',
    });
  });
});
