import {
  admin,
  createCluster,
  createReadyCluster,
  GUESTS,
  hostKubectl,
  request,
  restartBackend,
  uniqueName,
} from '../harness';
import { waitForReason } from '../support/status';
import { ControlPlane } from './ControlPlane';

const FIXED_CLASS = uniqueName();

function configure(more: object = {}): Promise<void> {
  const profiles = {
    brief: { maxLife: '1h' },
    fixed: { storageClassName: FIXED_CLASS },
  };
  return restartBackend({ config: { edgeCluster: { profiles, ...more } } });
}

beforeAll(() => configure());

describe('a profile with a longest life', () => {
  it('gives it to a cluster that names none, and lets no request go beyond it', async () => {
    const { name, createdAt, expiresAt } = await createCluster({
      profile: 'brief',
      sleeping: true,
    });
    const lifeMs = Date.parse(String(expiresAt)) - Date.parse(createdAt);
    expect(Math.round(lifeMs / 60_000)).toBe(60);
    expect((await admin.getOptions()).profiles).toContainEqual(
      expect.objectContaining({ name: 'brief', maxLife: '1h' }),
    );

    const answers = await Promise.all([
      request('admin', 'PATCH', `/clusters/${name}`, { ttl: '2h' }),
      request('admin', 'PATCH', `/clusters/${name}`, { expiresAt: null }),
      request('admin', 'POST', '/clusters', {
        ...{ name: uniqueName(), owner: GUESTS },
        ...{ profile: 'brief', ttl: '61m' },
      }),
    ]);

    for (const { status, body } of answers) {
      expect(status).toBe(400);
      expect(body.error.message).toContain('lives at most 1h');
    }
  });
});

describe('a storage class whose volumes cannot grow', () => {
  const input = {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name: FIXED_CLASS },
    provisioner: 'sandbox.edgecluster.dev/local-folder',
  };

  afterAll(() => hostKubectl(['delete', '--filename=-'], { input }));

  it('is named, while the cluster serves on, and the size can be taken back', async () => {
    await hostKubectl(['create', '--filename=-'], { input });
    const plane = new ControlPlane(
      await createReadyCluster({ profile: 'fixed' }),
    );
    const pods = await plane.pods();

    await admin.updateCluster(plane.name, { storage: { size: '3Gi' } });

    const { status } = await waitForReason(plane.name, 'VolumeNotExpandable');
    expect(status.message).toContain('Set storage.size back to 2Gi');
    await plane.change({ storage: { size: '2Gi' } });
    expect(await plane.pods()).toEqual(pods);
  });
});

describe('a version two minors ahead', () => {
  it('is refused, also from a cluster that is asleep', async () => {
    const versions = ['v1.33.4', 'v1.35.0'].map(version => ({ version }));
    await configure({ distributions: { kubernetes: { versions } } });
    const { name } = await createCluster({
      distribution: 'kubernetes',
      sleeping: true,
    });

    const { status, body } = await request(
      'admin',
      'PATCH',
      `/clusters/${name}`,
      { version: 'v1.35.0' },
    );

    expect(status).toBe(400);
    expect(body.error.message).toContain('must reach v1.34 before v1.35.0');
  });
});
