import { storedStatusSchema, type EdgeCluster } from '../../model/EdgeCluster';
import { revocationsOf } from '../../model/revocations';
import fixture from './__fixtures__/record-1.json';
import { parseRecord } from './clusterRecord';

describe('format 1', () => {
  const record = parseRecord(JSON.stringify(fixture));

  it("of a cluster's record opens whole", () => {
    expect(record).toEqual(fixture);
    expect(storedStatusSchema.partial().parse(record?.status)).toEqual(
      fixture.status,
    );
  });

  it('keeps the time of a rotation, which it has gained since', () => {
    const status = {
      ...fixture.status,
      keysRotatedAt: '2027-01-31T02:00:00.000Z',
    };

    expect(parseRecord(JSON.stringify({ ...fixture, status }))?.status).toEqual(
      status,
    );
  });

  it('of its revocations opens whole', () => {
    expect(
      revocationsOf({
        metadata: { annotations: record?.annotations },
      } as EdgeCluster),
    ).toEqual({
      nodes: [
        { name: 'till', id: '0a1b2c3d', retiredAt: '2027-01-01T00:00:00.000Z' },
      ],
      credentials: [{ subjects: ['user:default/guest'], key: '4e5f6a7b' }],
    });
  });
});
