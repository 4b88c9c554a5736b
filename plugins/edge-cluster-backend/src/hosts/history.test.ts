import { readFileSync } from 'node:fs';
import { testCluster } from '../__testUtils__/testCluster';
import { KubeApiError } from '../kube/KubeApiError';
import type { Files } from '../kube/secrets';
import { copyHistory, parseHistory, surplusKeys } from './history';

const FORMAT_1 = JSON.parse(
  readFileSync(`${__dirname}/__fixtures__/history-1.json`, 'utf8'),
);

function entries(reason: string, count: number, message?: string): Files {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => {
      const time = new Date(Date.UTC(2028, 0, 1, 0, index)).toISOString();
      const entry = {
        formatVersion: 1,
        time,
        actor: 'ci',
        reason,
        message: message ?? `change ${index}`,
      };
      return [`${reason}-${index}`, JSON.stringify(entry)];
    }),
  );
}

it('reads format 1, newest first, and leaves out what it cannot read', () => {
  const files = { ...FORMAT_1, later: '{"formatVersion":2}', damaged: '{' };
  expect(parseHistory(files)).toMatchObject([
    {
      reason: 'MoveRequested',
      actor: 'user:default/bob',
      time: '2027-01-05T10:30:00.000Z',
    },
    {
      reason: 'Created',
      message: 'user:default/ada created the cluster for group:default/retail',
    },
  ]);
});

it('drops the oldest changes beyond the limit', () => {
  expect(surplusKeys({ ...FORMAT_1, ...entries('Updated', 99) })).toEqual([
    '0a1b2c3d4e5f6071',
  ]);
});

it('does not let routine changes push out the changes to the cluster', () => {
  expect(
    surplusKeys({ ...FORMAT_1, ...entries('KubeconfigIssued', 102) }),
  ).toEqual(['KubeconfigIssued-1', 'KubeconfigIssued-0']);
});

it('does not let devices push out what people did', () => {
  const files = {
    ...entries('NodeRetired', 1),
    ...entries('DeviceJoined', 101),
    ...entries('DeviceOffline', 101),
  };
  expect(surplusKeys(files)).toEqual(['DeviceJoined-0', 'DeviceOffline-0']);
});

it("does not let a device that flaps push out the others' entries", () => {
  const files = {
    ...entries('DeviceReturned', 1),
    ...entries('DeviceOffline', 110, 'the same device'),
  };
  expect(surplusKeys(files)).toHaveLength(100);
  expect(surplusKeys(files)).not.toContain('DeviceReturned-0');
});

describe('copyHistory', () => {
  const failingWith = (httpCode: number) =>
    ({
      object: testCluster(),
      host: {
        config: { namespace: 'system' },
        client: {
          get: async () => undefined,
          patch: () => Promise.reject(new KubeApiError(httpCode, {})),
        },
      },
    } as never);

  it('fails, so that the move tries again, if the new host does not answer', async () => {
    await expect(
      copyHistory(failingWith(500), failingWith(500)),
    ).rejects.toThrow('500');
  });

  it('lets the move go on if the new host refuses the Secret', async () => {
    await expect(
      copyHistory(failingWith(403), failingWith(403)),
    ).resolves.toBeUndefined();
  });
});
