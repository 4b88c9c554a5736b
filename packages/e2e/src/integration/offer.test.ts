import { admin, createCluster, GUESTS, request, uniqueName } from '../harness';
import { startPlugin } from './support/testBackend';

function configure(more: object = {}): Promise<void> {
  return startPlugin({
    profiles: { default: {}, brief: { maxLife: '1h' } },
    host: { whenFull: 'wait' },
    ...more,
  });
}

beforeAll(() => configure());

it('offers the supported minor versions, each with the end of its support', async () => {
  const { versions } = await admin.getOptions();

  expect(
    versions.map(({ version, endOfSupport }) => `${version} ${endOfSupport}`),
  ).toEqual([
    'v1.36.6+k3s1 2027-06-28',
    'v1.37.2+k3s1 2027-10-28',
    'v1.35.10+k3s1 2027-02-28',
    'v1.36.6 2027-06-28',
    'v1.37.3 2027-10-28',
    'v1.35.10 2027-02-28',
  ]);
});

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
