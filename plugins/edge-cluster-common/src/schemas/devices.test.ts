import { joinTokenRequestSchema, retireQuerySchema } from './devices';
import { parseInput } from './parseInput';

describe('a join token request', () => {
  const parse = (input: object) =>
    parseInput(joinTokenRequestSchema, input, 'request');

  it.each<object>([
    {},
    { ttl: '90m', description: 'Tills', token: 'abcdef.0123456789abcdef' },
    { nodeName: 'till-1.example.com', nodeIp: '192.168.1.7' },
    {
      labels: {
        store: '42',
        'example.com/spare': '',
        'notkubernetes.io/a': 'b',
      },
    },
    {
      labels: {
        'node.kubernetes.io/instance-type': 'a',
        'a.kubelet.kubernetes.io/b': 'c',
        'topology.kubernetes.io/zone': 'd',
      },
    },
    { providerId: 'aws:///eu-west-1a/i-0abc' },
    {
      providerId:
        'azure:///subscriptions/1/resourceGroups/My_Group/providers/Microsoft.Compute/virtualMachines/a',
    },
  ])('is taken as it is: %j', input => {
    expect(parse(input)).toEqual(input);
  });

  it.each(
    Object.entries({
      ttl: ['soon', '-1h', 60],
      description: ['a'.repeat(201)],
      nodeName: [
        '',
        'Till',
        'till_1',
        '-a',
        'a b',
        'a\n',
        '$(a)',
        'a'.repeat(254),
      ],
      nodeIp: [
        '',
        '10.1',
        '010.0.0.1',
        '10.0.0.1/8',
        '2001:db8::1',
        '0.0.0.0',
        '127.0.0.1',
        '169.254.0.1',
        '224.0.0.1',
        '255.255.255.255',
      ],
      providerId: [
        'i-0abc',
        'aws://',
        'aws:///a b',
        'aws:///$(a)',
        'aws:///a\n',
      ],
      taints: [[]],
    }).flatMap(([field, values]) => values.map(value => ({ field, value }))),
  )('is refused for $field: $value', ({ field, value }) => {
    expect(() => parse({ [field]: value })).toThrow(
      `Invalid request. ${field}: `,
    );
  });

  it.each([
    'abcdef.hunter2',
    'ABCDEF.hunter2hunter2ab',
    'abcdef.hunter2hunter2ab\n',
    'K10a::abcdef.hunter2hunter2ab',
  ])('does not quote the bad token %j', token => {
    expect(() => parse({ token })).toThrow('token: must be 6 lower-case');
    expect(() => parse({ token })).not.toThrow('hunter2');
  });

  it.each([
    ['node-role.kubernetes.io/edge', '', 'is reserved'],
    ['node-restriction.kubernetes.io/a', 'b', 'is reserved'],
    ['topology.kubernetes.io/zones', 'a', 'is reserved'],
    ['k8s.io/a', 'b', 'is reserved'],
    ['edgecluster.dev/worker', 'true', 'is reserved'],
    ['a,b', 'c', 'the key must'],
    ['a', 'b,c=d', ''],
    ['a', "'; echo", ''],
  ])('is refused for the label %s=%s', (key, value, rule) => {
    expect(() => parse({ labels: { [key]: value } })).toThrow(
      `labels.${key}: ${rule}`,
    );
  });
});

describe('a query to retire a node', () => {
  const parse = (input: object) =>
    parseInput(retireQuerySchema, input, 'query');

  it.each([true, false])('reads force=%s from text', force => {
    expect(parse({ force: String(force), timeout: '30s' })).toEqual({
      force,
      timeout: '30s',
    });
  });

  it.each([
    ['force', 'maybe'],
    ['timeout', '31s'],
    ['timeout', '0s'],
    ['timeout', '30'],
  ])('is refused for %s=%s', (field, value) => {
    expect(() => parse({ [field]: value })).toThrow(`query. ${field}: `);
  });
});
