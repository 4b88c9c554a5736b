import fc from 'fast-check';
import { selects } from './kube/selects.ts';
import { hostLabels, hostName, hostSelector, inOwnNames } from './names.ts';

const RUNS = { seed: 1, numRuns: 500 };
const name = fc.stringMatching(/^[a-z0-9][-a-z0-9.]{0,252}$/, { size: 'max' });

describe('hostName', () => {
  it('is a name that even a Service may have', () => {
    fc.assert(
      fc.property(name, name, (namespace, own) => {
        expect(hostName({ namespace, name: own })).toMatch(
          /^[a-z][-a-z0-9]{0,61}[a-z0-9]$/,
        );
      }),
      RUNS,
    );
  });

  it('tells apart names that read alike', () => {
    const long = 'a'.repeat(252);
    const sources = [
      ['a-b', 'c'],
      ['a', 'b-c'],
      ['a', 'b.c'],
      ['b', 'b-c'],
      ['a', `${long}1`],
      ['a', `${long}2`],
      ['a', hostName({ namespace: 'a', name: 'b-c' })],
    ];

    const names = sources.map(([namespace, own]) =>
      hostName({ namespace, name: own }),
    );

    expect(new Set(names).size).toBe(sources.length);
  });

  it("is undone in the host's messages", () => {
    const twin = hostName({ namespace: 'shop', name: 'settings' });

    expect(inOwnNames(`configmap "${twin}" not found`)).toBe(
      'configmap "settings" not found',
    );
  });
});

it("a selector matches a pod's twin just when it matches the pod, in its namespaces", () => {
  const key = fc.constantFrom(
    'app',
    'App',
    'constructor',
    'edgecluster.dev/namespace',
  );
  const value = fc.constantFrom('a', 'b', '');
  const labels = fc.dictionary(key, value);
  const requirement = fc.oneof(
    fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
    fc.record({
      key,
      operator: fc.constantFrom('In', 'NotIn'),
      values: fc.array(value, { minLength: 1 }),
    }),
  );
  const selector = fc.record({
    matchLabels: fc.dictionary(key, value, { maxKeys: 1 }),
    matchExpressions: fc.array(requirement, { maxLength: 2 }),
  });
  const having = own => ({ metadata: { name: 'pod', labels: own } });

  fc.assert(
    fc.property(
      selector,
      labels,
      fc.constantFrom('a', 'b'),
      fc.subarray(['a', 'b']),
      (asked, own, namespace, namespaces) => {
        expect(
          selects(
            hostSelector(namespaces, asked),
            having(hostLabels(namespace, own)),
          ),
        ).toBe(namespaces.includes(namespace) && selects(asked, having(own)));
      },
    ),
    RUNS,
  );
});
