import { loopbackTenants } from '../../../__testUtils__/LoopbackTenant';
import { testCluster } from '../../../__testUtils__/testCluster';
import { REVOCATIONS_ANNOTATION } from '../../../model/revocations';
import { isReservedByAnother } from './nameReservations';

// Clusters hold this text, so it must never change.
const VERSION_1 = `{"formatVersion":1,"name":"till","fingerprint":"sha256:0a","retirementId":"01","keysRotatedAt":"2027-01-02T00:00:00.000Z"}`;
const ROTATED = '2027-01-02T00:00:00.000Z';

const startTenant = loopbackTenants();

it.each([
  ['keeps another key out', 'sha256:0b', '01', ROTATED, true],
  ['keeps a machine with no known key out', undefined, '01', ROTATED, true],
  ['lets its own key in', 'sha256:0a', '01', ROTATED, false],
  ['ends with a retirement', 'sha256:0b', '02', ROTATED, false],
  ['ends with a rotation', 'sha256:0b', '01', '2027-01-03T00:00:00Z', false],
])(
  'a reservation in format 1 %s',
  async (_, fingerprint, id, keysRotatedAt, isKeptOut) => {
    const { client: tenant } = await startTenant(() => ({
      metadata: {
        name: 'reservation',
        uid: '1',
        resourceVersion: '1',
        creationTimestamp: '2027-01-02T00:00:00Z',
      },
      data: { reservation: VERSION_1 },
    }));
    const nodes = [{ name: 'till', id, retiredAt: '2027-01-01T00:00:00Z' }];
    const cluster = testCluster({
      status: { keysRotatedAt },
      annotations: {
        [REVOCATIONS_ANNOTATION]: { formatVersion: 1, nodes, credentials: [] },
      },
    });

    expect(
      await isReservedByAnother(
        { tenant, cluster },
        { name: 'till', fingerprint },
      ),
    ).toBe(isKeptOut);
  },
);
