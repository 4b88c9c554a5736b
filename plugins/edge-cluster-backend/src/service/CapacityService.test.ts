import { accessTo, CALLER } from '../__testUtils__/fakeAccess';
import { loopbackTenants } from '../__testUtils__/LoopbackTenant';
import { sleep } from '../util/timing';
import { CapacityService } from './CapacityService';

jest.setTimeout(30_000);
const tenantThat = loopbackTenants();

it('shares a read among callers, and keeps one that was slow', async () => {
  const { client, requests } = await tenantThat((_url, response) => {
    setTimeout(() => response.end('{"items":[]}'), 150);
  });
  const service = new CapacityService(accessTo(client), { keep: () => {} });
  const get = (name = 'store') => service.get(CALLER, name);

  await Promise.all([get(), get(), get()]);
  await sleep(20);
  expect((await get()).pods).toEqual({ allocatable: 0, requested: 0 });
  expect(requests).toHaveLength(2);

  await get('other');
  expect(requests).toHaveLength(4);
});
