import { lastWords } from './diagnose';

describe('lastWords', () => {
  it.each([
    [undefined, ''],
    ['\n \n', ''],
    ['starting\n  stopping \r\n\n', 'stopping'],
    ['error: one\nFATAL: two\nshutting down\n', 'FATAL: two'],
    ['Error: unknown flag: --x\nUsage:\n  run', 'Error: unknown flag: --x'],
  ])('picks from %j the line %j', (log, line) => {
    expect(lastWords(log)).toBe(line);
  });

  it('cuts a long line', () => {
    expect(lastWords('word '.repeat(200))).toHaveLength(300);
  });

  it.each([
    'open /var/lib/rancher/k3s/server/tls/service.key: permission denied',
    'dial tcp: lookup datastore-0.datastore on 10.96.0.10:53: no such host',
    'Error: unknown flag: --shutdown-watch-termination-grace-period',
  ])('leaves %j readable', line => {
    expect(lastWords(line)).toBe(line);
  });

  const KEY = 'q83vEjRWeJq8+3vEjRWeJq83/EjRWeJq83vEjRWeJqA=';
  it.each([
    ['a static token', '5f'.repeat(32)],
    ['a bootstrap token', 'abcdef.0123456789abcdef'],
    ['a K10 token', `K10${'5f'.repeat(32)}::abcdef.0123456789abcdef`],
    ['a base64 key', KEY],
    ['a base64 key that starts with a slash', `/${KEY.slice(1)}`],
    [
      'a signed token',
      'eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJ0ZXN0In0.q83vEjRWeJq8-3vEjRWeJq83_EjRWeJq8-vEjRWeJqA',
    ],
  ])('hides %s', (_what, secret) => {
    expect(lastWords(`invalid value "${secret}" given`)).toMatch(
      /^invalid value "(\[hidden\][:.]*)+" given$/,
    );
  });

  it('hides a token that the cut would halve', () => {
    expect(lastWords(`${'word '.repeat(56)}${'5f'.repeat(32)}`)).not.toContain(
      '5f',
    );
  });
});
