import { InputError } from '@backstage/errors';
import fc from 'fast-check';
import { clusterRequestSchema } from './cluster';
import { parseInput } from './parseInput';

const MINIMAL = { name: 'store-042', owner: 'retail' };

function parse(fields: object) {
  return parseInput(clusterRequestSchema, { ...MINIMAL, ...fields }, 'cluster');
}

/** Matches a refusal of this field alone. */
function refusal(field: string, rule: string) {
  const escape = (text: string) => text.replace(/[^\w ]/g, '\\$&');
  return new RegExp(
    `^Invalid cluster\\. ${escape(field)}: [^;]*${escape(rule)}[^;]*$`,
  );
}

function labelsOf(count: number) {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`key-${index}`, 'value']),
  );
}

describe('a cluster request', () => {
  it.each<object>([
    {},
    {
      description: 'Till systems',
      system: 'tills',
      labels: { region: 'north', 'example.com/Tier_1': '' },
      host: 'default',
      distribution: 'kubernetes',
      version: 'v1.34.3',
      profile: 'small',
      servers: 1,
      workers: { count: 2 },
      storage: { size: '2Gi' },
      exposure: { type: 'NodePort', hostname: 'store-042.example.com' },
      network: { podCidr: '10.52.0.0/16', serviceCidr: '10.53.0.0/16' },
    },
    { workers: {}, storage: {}, exposure: {}, network: {} },
    { name: 'a'.repeat(63), description: 'a'.repeat(1000) },
    { name: '0', workers: { count: 0 }, labels: labelsOf(64) },
    { labels: { constructor: 'a', toString: 'b' } },
    { workers: { autoscale: { min: 0, max: 3 } }, addons: [] },
    { workers: { autoscale: { min: 1000, max: 1000 } } },
    { addons: [{ name: 'a' }, { name: 'b', values: { c: { d: [1, null] } } }] },
    { storage: { ephemeral: true } },
    { storage: { ephemeral: false, size: '512Mi' } },
    { network: { podCidr: '10.0.0.0/8', serviceCidr: '172.16.0.0/12' } },
    { network: { podCidr: '100.64.1.0/24', serviceCidr: '192.168.0.32/27' } },
  ])('is taken as it is (%#)', fields => {
    expect(parse(fields)).toEqual({ ...MINIMAL, ...fields });
  });

  it.each<[string, string, object]>([
    ['name', 'is required', { name: undefined }],
    ['name', 'expected string', { name: 42 }],
    ['name', 'DNS label', { name: '' }],
    ['name', 'DNS label', { name: 'Store' }],
    ['name', 'DNS label', { name: '-a' }],
    ['name', 'DNS label', { name: 'a-' }],
    ['name', 'DNS label', { name: 'a.b' }],
    ['name', 'DNS label', { name: 'a\n' }],
    ['name', 'at most 63', { name: 'a'.repeat(64) }],
    ['owner', 'is required', { owner: undefined }],
    ['owner', 'group or user', { owner: 'component:default/tills' }],
    ['description', '1000', { description: 'a'.repeat(1001) }],
    ['description', 'expected string', { description: null }],
    ['system', 'reference to a system', { system: 'group:tills' }],
    ['labels', 'at most 64', { labels: labelsOf(65) }],
    ['labels', 'expected record', { labels: ['a'] }],
    ['labels.', 'the key must', { labels: { '': 'a' } }],
    ['labels.a b', 'the key must', { labels: { 'a b': 'a' } }],
    ['labels.a/b/c', 'the key must', { labels: { 'a/b/c': 'a' } }],
    ['labels.Upper/a', 'the key must', { labels: { 'Upper/a': 'a' } }],
    ['labels.tier', 'up to 63', { labels: { tier: 'a'.repeat(64) } }],
    ['labels.tier', 'up to 63', { labels: { tier: 'two words' } }],
    ['labels.tier', 'expected string', { labels: { tier: 1 } }],
    ['host', 'DNS label', { host: 'North' }],
    ['distribution', '"k3s"|"kubernetes"', { distribution: 'k0s' }],
    ['version', '>=1', { version: '' }],
    ['version', '63', { version: 'v'.repeat(64) }],
    ['profile', 'DNS label', { profile: '../small' }],
    ['servers', 'must be 1 or 3', { servers: 0 }],
    ['servers', 'must be 1 or 3', { servers: 2 }],
    ['expiresAt', 'with its zone', { expiresAt: '2027-01-31T18:00:00' }],
    ['expiresAt', 'with its zone', { expiresAt: '2027-02-30T18:00:00Z' }],
    ['ttl', 'from 1s', { ttl: '0s' }],
    ['workers', 'expected object', { workers: 1 }],
    ['workers.count', '>=0', { workers: { count: -1 } }],
    ['workers.count', '<=1000', { workers: { count: 1001 } }],
    ['workers.count', 'expected int', { workers: { count: 1.5 } }],
    ['workers.count', 'expected number', { workers: { count: '1' } }],
    [
      'workers.count',
      'with autoscale',
      { workers: { count: 0, autoscale: { min: 0, max: 1 } } },
    ],
    [
      'workers.autoscale.min',
      'above max',
      { workers: { autoscale: { min: 2, max: 1 } } },
    ],
    [
      'workers.autoscale.max',
      '>=1',
      { workers: { autoscale: { min: 0, max: 0 } } },
    ],
    [
      'workers.autoscale.max',
      'is required',
      { workers: { autoscale: { min: 0 } } },
    ],
    ['addons', 'twice', { addons: [{ name: 'a' }, { name: 'a' }] }],
    ['addons.0', 'expected object', { addons: ['a'] }],
    ['addons.0.name', 'DNS label', { addons: [{ name: '../a' }] }],
    [
      'addons.0.values',
      'expected record',
      { addons: [{ name: 'a', values: 'b: c' }] },
    ],
    ['storage.size', 'a quantity', { storage: { size: '2GB' } }],
    ['storage.size', 'at least', { storage: { size: '511Mi' } }],
    ['storage.size', 'at least', { storage: { size: '2000m' } }],
    [
      'storage.size',
      'with ephemeral',
      { storage: { size: '2Gi', ephemeral: true } },
    ],
    ['storage.ephemeral', 'boolean', { storage: { ephemeral: 'true' } }],
    ['exposure.type', '"NodePort"', { exposure: { type: 'Ingress' } }],
    ['network.podCidr', '/8 to /24', { network: { podCidr: '10.0.0.0/7' } }],
    ['network.podCidr', '/8 to /24', { network: { podCidr: '10.0.0.0/25' } }],
    [
      'network.serviceCidr',
      '/12 to /27',
      { network: { serviceCidr: '10.0.0.0/11' } },
    ],
    [
      'network.serviceCidr',
      '/12 to /27',
      { network: { serviceCidr: '10.0.0.0/28' } },
    ],
  ])('is refused for %s: %s (%#)', (field, rule, fields) => {
    expect(() => parse(fields)).toThrow(refusal(field, rule));
  });

  it.each<[string, object]>([
    ['image', { image: 'busybox' }],
    ['constructor', { constructor: {} }],
    ['workers.image', { workers: { image: 'busybox' } }],
    ['addons.0.chart', { addons: [{ name: 'a', chart: 'b' }] }],
    ['storage.class', { storage: { class: 'fast' } }],
    ['exposure.port', { exposure: { port: 443 } }],
    ['network.ttl', { network: { ttl: '8h' } }],
  ])('is refused for the unknown field %s', (field, fields) => {
    expect(() => parse(fields)).toThrow(refusal(field, 'not a known field'));
  });

  it.each<[string, string, object[]]>([
    ['access.0.namespaces', 'is required', [{ role: 'edit' }]],
    [
      'access.0.namespaces',
      'system namespace',
      [{ role: 'edit', namespaces: ['kube-system'] }],
    ],
    [
      'access.0.namespaces',
      'needs the role',
      [{ role: 'admin', namespaces: ['shop'] }],
    ],
    [
      'access.0.subject',
      'group or user',
      [{ role: 'view', subject: 'api:tills' }],
    ],
    [
      'access',
      'twice',
      [{ role: 'view' }, { role: 'view', subject: 'Group:default/desk' }],
    ],
  ])('is refused where %s breaks the rule "%s"', (field, rule, entries) => {
    const access = entries.map(entry => ({ subject: 'desk', ...entry }));
    expect(() => parse({ access })).toThrow(refusal(field, rule));
  });

  it.each([
    ['__proto__', '{ "__proto__": { "servers": 3 } }'],
    ['workers.__proto__', '{ "workers": { "__proto__": { "count": 3 } } }'],
    ['labels.__proto__', '{ "labels": { "__proto__": "a" } }'],
  ])('is refused for %s', (field, json) => {
    expect(() => parse(JSON.parse(json))).toThrow(refusal(field, ''));
  });

  it.each([
    ...['localhost', 'store-042.example.com', '1st.example', '192.0.2.1'],
    ...['2001:db8::1', '2001:DB8:0:0:0:0:0:1', '::ffff:192.0.2.1'],
  ])('may have the hostname %s', hostname => {
    expect(parse({ exposure: { hostname } }).exposure).toEqual({ hostname });
  });

  it.each([
    ...['', 'Example.com', 'example.com.', '*.example.com', 'a_b.example'],
    ...['https://example.com', 'example.com:6443', 'example.com/a', 'a,b'],
    ...['192.0.2', '192.0.2.256', '192.0.2.01', '3221225985', 'example.0x1f'],
    ...['[2001:db8::1]', 'fe80::1%eth0', '2001:db8::1::2'],
    ...['::ffff:192.0.2.01', '::ffff:0xc0.0.2.1', '00001::1'],
    `${'a'.repeat(64)}.example`,
    `${'a.'.repeat(127)}example`,
  ])('may not have the hostname %j', hostname => {
    expect(() => parse({ exposure: { hostname } })).toThrow(
      refusal('exposure.hostname', 'DNS name or an IP address'),
    );
  });

  it.each([
    ...['', '10.52.0.0', '10.52.0.1/16', '10.52/16', '010.52.0.0/16'],
    ...['10.52.0.0/016', '10.52.0.0/33', '10.256.0.0/16', 'fd00::/16'],
    '10.52.0.0/16,10.54.0.0/16',
    ...['0.0.0.0/16', '127.0.0.0/16', '169.254.0.0/16', '224.0.0.0/16'],
  ])('may not have the range %j', podCidr => {
    expect(() => parse({ network: { podCidr } })).toThrow(
      refusal('network.podCidr', ''),
    );
  });

  it('fails with nothing but an InputError, whatever a field holds', () => {
    const fields = Object.keys(clusterRequestSchema.shape);
    const problemWith = (input: object) => {
      try {
        parse(input);
        return undefined;
      } catch (error) {
        return error instanceof InputError ? undefined : error;
      }
    };
    const nested = fc.dictionary(
      fc.constantFrom('size', 'ephemeral', 'hostname', 'podCidr', 'count'),
      fc.jsonValue({ maxDepth: 1 }),
      { maxKeys: 2 },
    );
    fc.assert(
      fc.property(
        fc.constantFrom(...fields),
        fc.oneof(fc.jsonValue({ maxDepth: 2 }), nested),
        (field, value) => {
          expect(problemWith({ [field]: value })).toBeUndefined();
        },
      ),
      { seed: 1, numRuns: 500 },
    );
  });
});
