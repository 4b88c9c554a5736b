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
});
