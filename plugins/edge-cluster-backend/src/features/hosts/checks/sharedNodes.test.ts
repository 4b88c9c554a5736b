import type { Host } from '../../../hosts/Host';
import { checkSharedPodSecurity } from './sharedNodes';

it('fails a host that admits a namespace with a made-up Pod Security level', async () => {
  const host = { client: { create: async () => ({}) } } as unknown as Host;

  expect(await checkSharedPodSecurity(host)).toEqual({
    status: 'Fail',
    message: expect.stringContaining('does not enforce Pod Security'),
  });
});
