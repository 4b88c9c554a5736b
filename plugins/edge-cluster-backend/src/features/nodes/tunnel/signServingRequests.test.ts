import { posix } from 'node:path';
import { loopbackTenants } from '../../../__testUtils__/LoopbackTenant';
import { createCertificateAuthority } from '../../../pki/certificates';
import { signServingRequests } from './signServingRequests';

const startTenant = loopbackTenants();

function requestOf(name: string, node: string): object {
  return {
    metadata: { name, uid: name },
    spec: {
      request: 'a'.repeat(16_000),
      username: `system:node:${node}`,
      groups: ['system:nodes'],
    },
    status: {},
  };
}

it("answers each node once, also when one node's requests take more than a list may keep", async () => {
  const items = [
    ...Array.from({ length: 2_500 }, (_, index) =>
      requestOf(`a-${index}`, 'a'),
    ),
    requestOf('b-0', 'b'),
  ];
  const answered: string[] = [];
  const { client } = await startTenant(({ pathname, searchParams }) => {
    if (pathname.endsWith('/approval')) {
      const name = posix.basename(posix.dirname(pathname));
      answered.push(name);
      return { metadata: { name, uid: name, resourceVersion: '1' } };
    }
    const start = Number(searchParams.get('continue'));
    const end = start + 250;
    return {
      metadata: end < items.length ? { continue: String(end) } : {},
      items: items.slice(start, end),
    };
  });

  await signServingRequests(client, await createCertificateAuthority('ca'));

  expect(answered).toEqual(['a-2499', 'b-0']);
}, 40_000);
