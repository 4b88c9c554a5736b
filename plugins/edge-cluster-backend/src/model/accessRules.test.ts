import type { AccessEntry } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { testSettings } from '../__testUtils__/testSettings';
import {
  ADMIN,
  covers,
  describeScope,
  keepsAccess,
  rightsOf,
  Scope,
} from './accessRules';

const group = (name: string) => `group:default/${name}`;
const settings = testSettings({
  admins: ['platform'],
  access: { services: [{ subject: 'ci', owners: ['retail'] }] },
});
const access: AccessEntry[] = [
  { subject: group('ops'), role: 'admin' },
  { subject: group('shop'), role: 'edit', namespaces: ['shop'] },
  { subject: group('web'), role: 'edit', namespaces: ['web'] },
  { subject: group('audit'), role: 'view', namespaces: ['books'] },
  { subject: group('desk'), role: 'view' },
  { subject: group('by-hand'), role: 'edit' },
];
const spec = { owner: group('retail'), access };

describe('rightsOf', () => {
  it.each([
    [['retail'], true, ['admin', 'edit', 'view']],
    [['platform'], true, ['admin', 'edit', 'view']],
    [['ops', 'shop'], false, ['admin', 'edit', 'view']],
    [['shop', 'web'], false, ['edit in shop, web', 'view in shop, web']],
    [['shop', 'audit'], false, ['edit in shop', 'view in books, shop']],
    [['shop', 'desk'], false, ['edit in shop', 'view']],
    [['by-hand'], false, []],
    [['retail-north'], false, []],
  ])('gives a member of %j: manages %s, roles %j', (groups, manages, roles) => {
    const rights = rightsOf(spec, groups.map(group), settings);
    expect([rights.manages, rights.roles.map(describeScope)]).toEqual([
      manages,
      roles,
    ]);
  });
});

describe('covers', () => {
  const held: Scope[] = [
    { role: 'edit' },
    { role: 'view', namespaces: ['a', 'b'] },
  ];

  it.each<[Scope, boolean]>([
    [ADMIN, false],
    [{ role: 'edit', namespaces: ['any'] }, true],
    [{ role: 'edit' }, false],
    [{ role: 'edit', namespaces: ['a', 'kube-system'] }, false],
    [{ role: 'edit', namespaces: ['edge-cluster-access'] }, false],
    [{ role: 'view', namespaces: ['b'] }, true],
    [{ role: 'view', namespaces: ['b', 'c'] }, false],
    [{ role: 'view' }, false],
  ])('%j: %s', (wanted, expected) => {
    expect(covers(held, wanted)).toBe(expected);
  });
});

describe('keepsAccess', () => {
  it("judges a service by today's config", () => {
    expect(keepsAccess({ ref: 'ci' }, ADMIN, spec, settings)).toBe(true);
    expect(keepsAccess({ ref: 'ci' }, ADMIN, spec, testSettings({}))).toBe(
      false,
    );
  });

  it('drops a user whose group is no longer among the admins', () => {
    const holder = {
      ref: 'user:default/ada',
      memberships: [group('platform')],
    };
    expect(keepsAccess(holder, ADMIN, spec, settings)).toBe(true);
    expect(keepsAccess(holder, ADMIN, spec, testSettings({}))).toBe(false);
  });
});

it.each([true, false])(
  "lets Backstage's Kubernetes plugin view and no more, if enabled is %s",
  enabled => {
    const ref = 'plugin:kubernetes';
    const config = testSettings({
      kubernetesPlugin: { enabled },
      access: { services: [{ subject: ref, owners: ['retail'] }] },
    });
    expect([
      keepsAccess({ ref }, { role: 'view' }, spec, config),
      keepsAccess({ ref }, ADMIN, spec, config),
      keepsAccess({ ref: 'plugin:other' }, { role: 'view' }, spec, config),
    ]).toEqual([enabled, false, false]);
  },
);
