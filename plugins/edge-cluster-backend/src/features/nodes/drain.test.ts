import { loopbackTenants } from '../../__testUtils__/LoopbackTenant';
import { evictForRestart, podsOn } from './drain';

const tenantThat = loopbackTenants();
const metadata = {
  name: 'web',
  namespace: 'shop',
  uid: 'u',
  creationTimestamp: '2027-01-31T18:00:00Z',
};
const podsIn = async (items: unknown[]) =>
  podsOn((await tenantThat(() => ({ items }))).client, 'till-1');

describe('evictForRestart', () => {
  it('evicts only pods that a controller makes again, and waits for one that nothing would start', async () => {
    const pod = (
      name: string,
      restartPolicy: string,
      controller?: boolean,
    ) => ({
      metadata: {
        ...metadata,
        name,
        ownerReferences: [{ kind: 'Any', controller }],
      },
      spec: { restartPolicy },
    });
    const items = [
      pod('managed', 'Never', true),
      pod('bare', 'Always'),
      pod('once', 'Never'),
    ];
    const tenant = await tenantThat(() => ({ items }));

    expect(await evictForRestart(tenant.client, 'worker-0')).toEqual({
      held: [],
      stopping: ['shop/managed'],
      finishing: ['shop/once'],
    });
    expect(
      tenant.requests
        .slice(1)
        .map(({ pathname, search }) => pathname.split('/pods/')[1] + search),
    ).toEqual(['managed/eviction', 'bare/eviction?dryRun=All']);
  });
});

describe('podsOn', () => {
  it('keeps what scaling depends on, and drops the bulk', async () => {
    const bulk = 'a'.repeat(100_000);
    const requests = { cpu: '1' };
    const term = {
      matchExpressions: [{ key: 'a', operator: 'In', values: ['b'] }],
    };
    const affinity = {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: {
          nodeSelectorTerms: [term],
        },
      },
    };
    const scheduled = { type: 'PodScheduled', reason: 'Unschedulable' };
    const pods = await podsIn([
      {
        metadata: { ...metadata, ownerReferences: [{ kind: 'DaemonSet' }] },
        spec: {},
      },
      {
        metadata: { ...metadata, annotations: { bulk } },
        spec: {
          affinity,
          containers: [{ args: [bulk], resources: { requests } }],
          volumes: [{ configMap: {} }, { hostPath: { path: bulk } }],
        },
        status: { conditions: [{ type: 'Ready' }, scheduled] },
      },
    ]);
    expect(pods).toMatchObject([
      {
        metadata,
        spec: {
          affinity,
          containers: [{ resources: { requests } }],
          volumes: [{ hostPath: {} }],
        },
        status: { conditions: [scheduled] },
      },
    ]);
    expect(JSON.stringify(pods).length).toBeLessThan(1_000);
  });

  it.each([null, { metadata }, { metadata, spec: { containers: [1] } }])(
    'refuses %j',
    async pod => {
      await expect(podsIn([pod])).rejects.toThrow(
        'its list of pods is malformed',
      );
    },
  );

  it('refuses far more pods than a node can run', async () => {
    await expect(
      podsIn(Array(10_000).fill({ metadata, spec: {} })),
    ).rejects.toThrow('takes more than 2 MiB');
  });
});
