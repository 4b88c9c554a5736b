import { loopbackTenants } from '../../../__testUtils__/LoopbackTenant';
import type { DeviceToken } from '../../../tenant/joinTokens';
import { surveyRequests } from './surveyRequests';

const startTenant = loopbackTenants();

const tokenOf = (id: string) =>
  ({ token: { id, createdAt: '2027-01-01T00:00:00Z' } } as DeviceToken);

function requestOf(name: string, username: string, day: number): object {
  return {
    metadata: {
      name,
      uid: name,
      creationTimestamp: `2027-01-0${day}T00:00:00Z`,
    },
    spec: { request: 'a'.repeat(5_400), username },
    status: {},
  };
}

it('counts and reads requests that together take more than a list may keep', async () => {
  const items = [
    ...Array.from({ length: 7_000 }, (_, index) =>
      requestOf(`many-${index}`, 'system:bootstrap:aaaaaa', 4),
    ),
    requestOf('renewal-1', 'system:node:till', 3),
    requestOf('renewal-2', 'system:node:till', 3),
    requestOf('single', 'system:bootstrap:bbbbbb', 2),
  ];
  const { client } = await startTenant(({ searchParams }) => {
    const start = Number(searchParams.get('continue'));
    const end = start + 500;
    return {
      metadata: end < items.length ? { continue: String(end) } : {},
      items: items.slice(start, end),
    };
  });

  const { open, made } = await surveyRequests(
    client,
    [tokenOf('aaaaaa'), tokenOf('bbbbbb')],
    () => true,
  );

  expect([...made.values()].map(names => names.size)).toEqual([501, 1]);
  expect(open).toHaveLength(1_000);
  expect(open.slice(0, 3).map(({ request }) => request.metadata.name)).toEqual([
    'single',
    'renewal-1',
    'many-0',
  ]);
}, 40_000);
