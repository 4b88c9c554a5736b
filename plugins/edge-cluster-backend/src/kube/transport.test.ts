import fc from 'fast-check';
import { Kinds, resourcePath } from './objects';
import { requestUrl } from './transport';

describe('requestUrl', () => {
  it.each([
    ['https://host.test', 'https://host.test/api/v1'],
    ['https://host.test:6443/', 'https://host.test:6443/api/v1'],
    ['https://[2001:db8::1]:6443', 'https://[2001:db8::1]:6443/api/v1'],
    ['https://host.test/k8s/c-1', 'https://host.test/k8s/c-1/api/v1'],
    ['https://host.test/a%2Fb//', 'https://host.test/a%2Fb/api/v1'],
  ])('appends the path to %s', (base, url) => {
    expect(requestUrl(new URL(base), '/api/v1').href).toBe(url);
  });

  it('encodes the query, without what is undefined, on a copy of the base', () => {
    const base = new URL('https://host.test/');
    const url = requestUrl(base, '/pods', {
      labelSelector: 'a=b&c+d',
      continue: undefined,
      limit: 0,
      watch: false,
    });
    expect(url.search).toBe('?labelSelector=a%3Db%26c%2Bd&limit=0&watch=false');
    expect(base.href).toBe('https://host.test/');
  });

  const base = new URL('https://host.test/');
  const urlOf = (name: string, namespace: string) =>
    requestUrl(base, resourcePath(Kinds.Pod, { name, namespace }), {
      continue: name,
    });

  it('keeps any name within its segment of the path and its parameter', () => {
    const text = fc
      .oneof(
        fc.string({
          unit: fc.constantFrom(...'a./\\?#&=+; \t\r\n', '%2e', '%2F'),
          minLength: 1,
        }),
        fc.string({ unit: 'binary', minLength: 1 }),
      )
      .filter(name => !['.', '..'].includes(name));
    fc.assert(
      fc.property(text, text, (name, namespace) => {
        const { origin, pathname, searchParams } = urlOf(name, namespace);
        expect(origin).toBe(base.origin);
        expect(pathname.split('/').slice(3).map(decodeURIComponent)).toEqual([
          'namespaces',
          namespace,
          'pods',
          name,
        ]);
        expect([...searchParams]).toEqual([['continue', name]]);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it.each(['.', '..'])('refuses the name %j', name => {
    expect(() => urlOf(name, 'a')).toThrow('cannot be part of a URL path');
    expect(() => urlOf('a', name)).toThrow('cannot be part of a URL path');
  });
});
