import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hostTransport } from './hostTransport';
import { requestUrl } from './transport';

const dir = mkdtempSync(join(tmpdir(), 'host-transport-'));
afterAll(() => rmSync(dir, { recursive: true }));
afterEach(() => jest.restoreAllMocks());

function file(name: string, text: string) {
  writeFileSync(join(dir, name), text);
  return join(dir, name);
}

const twoContexts = JSON.stringify({
  'current-context': 'a',
  clusters: ['a', 'b'].map(name => ({
    name,
    cluster: { server: `https://${name}.example` },
  })),
  users: ['a', 'b'].map(name => ({ name, user: { token: `token-${name}` } })),
  contexts: ['a', 'b'].map(name => ({
    name,
    context: { cluster: name, user: name },
  })),
});

it.each([
  [
    { url: 'https://host.example/k8s/c-1/', token: 't' },
    'https://host.example/k8s/c-1/api',
    't',
  ],
  [
    { url: 'https://[2001:db8::1]:6443', token: 't' },
    'https://[2001:db8::1]:6443/api',
    't',
  ],
  [
    { kubeconfig: file('plain', twoContexts) },
    'https://a.example/api',
    'token-a',
  ],
  [
    { kubeconfig: file('windows', `\uFEFF${twoContexts}\r\n`), context: 'b' },
    'https://b.example/api',
    'token-b',
  ],
])('reaches the host of case %#', async (credentials, expected, token) => {
  const { url, options } = await hostTransport(credentials).connection();
  expect(requestUrl(url, '/api').href).toBe(expected);
  expect(options.headers).toMatchObject({ Authorization: `Bearer ${token}` });
  expect(options.rejectUnauthorized).not.toBe(false);
});

it('names a missing context', async () => {
  const transport = hostTransport({
    kubeconfig: file('plain', twoContexts),
    context: 'c',
  });
  await expect(transport.connection()).rejects.toThrow('no context named "c"');
});

it('does not quote a kubeconfig that it cannot read', async () => {
  const transport = hostTransport({
    kubeconfig: file('bad', 'users:\n  token: "marker\n: ['),
  });
  await expect(transport.connection()).rejects.toThrow(
    /^cannot read the kubeconfig: (?!.*marker)[^\n]*$/,
  );
});

it('says when inCluster is set outside a pod', async () => {
  jest.replaceProperty(process, 'env', {});
  await expect(hostTransport({ inCluster: true }).connection()).rejects.toThrow(
    'does not run in a pod',
  );
});
