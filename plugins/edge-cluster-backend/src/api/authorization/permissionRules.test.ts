import { ClusterResource, clusterRules } from './permissionRules';

const { hasLabel, isClusterOwner, isOnAccessList, isOnHost } = clusterRules;
const cluster = {
  owner: 'group:default/retail',
  host: 'north',
  labels: { tier: 'gold', empty: '' },
  access: [{ subject: 'user:default/ada', role: 'view' }],
} as Partial<ClusterResource> as ClusterResource;

describe('the permission rules', () => {
  it.each([
    [['Group:Default/Retail'], true, false],
    [['user:default/retail', 'user:ada'], false, true],
    [[], false, false],
  ])(
    'match the claims %j: owner %s, access list %s',
    (claims, owns, isListed) => {
      expect(isClusterOwner.apply(cluster, { claims })).toBe(owns);
      expect(isOnAccessList.apply(cluster, { claims })).toBe(isListed);
    },
  );

  it('match a host', () => {
    expect(isOnHost.apply(cluster, { hosts: ['south', 'north'] })).toBe(true);
    expect(isOnHost.apply(cluster, { hosts: ['south'] })).toBe(false);
  });

  it.each([
    ['tier', undefined, true],
    ['tier', 'gold', true],
    ['tier', '', false],
    ['empty', undefined, true],
    ['constructor', undefined, false],
  ])('match the label %s=%s: %s', (label, value, expected) => {
    expect(hasLabel.apply(cluster, { label, value })).toBe(expected);
  });
});
