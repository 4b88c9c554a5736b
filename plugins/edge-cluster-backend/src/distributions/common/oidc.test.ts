import type { JsonObject } from '@backstage/types';
import type { ClusterSpecInput } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { parse } from 'yaml';
import { testSettings } from '../../__testUtils__/testSettings';
import { toDocument } from '../../kube/objects';
import { createCertificateAuthority } from '../../pki/certificates';
import { testPlan } from '../__testUtils__/testPlan';
import { isStillGranted, oidcBindings, oidcKubeconfig } from './oidc';

const ISSUER = { issuerUrl: 'https://id.example.com/corp', clientId: 'edge' };
const TARGET = { endpoint: 'https://192.0.2.1:6443', serverCa: 'PEM' };

function planWith(oidc: JsonObject, spec: Partial<ClusterSpecInput> = {}) {
  const profiles = { default: { oidc: { ...ISSUER, ...oidc } } };
  return testPlan(spec, testSettings({ profiles }));
}

function grantsOf(oidc: JsonObject, spec?: Partial<ClusterSpecInput>) {
  return oidcBindings(planWith({ bindRoles: true, ...oidc }, spec)).map(
    binding => {
      const { kind, roleRef, subjects } = toDocument(binding) as {
        kind: string;
        roleRef: { name: string };
        subjects: Array<{ kind: string; name: string }>;
      };
      const [subject] = subjects;
      const where = binding.metadata.namespace ?? '*';
      return `${kind} ${where} ${roleRef.name} ${subject.kind} ${subject.name}`;
    },
  );
}

describe('profile.oidc', () => {
  it.each<[JsonObject, string]>([
    [{ issuerUrl: 'http://id.example.com' }, 'must be an https URL'],
    [{ issuerUrl: 'https://id.example.com/?a=b' }, 'no credentials, query'],
    [{ issuerUrl: 'https://id.example.com/#a' }, 'no credentials, query'],
    [{ issuerUrl: 'https://a:b@id.example.com' }, 'no credentials, query'],
    [{ caData: btoa('not a certificate') }, 'must be a PEM certificate'],
    [{ extraScopes: ['email groups'] }, 'must be one scope'],
    [{ groupFormat: 'everyone' }, 'must contain {name}'],
  ])('refuses %j', (oidc, message) => {
    expect(() => planWith(oidc)).toThrow(message);
  });
});

describe('oidcKubeconfig', () => {
  it('is not on offer without an issuer', () => {
    expect(oidcKubeconfig(testPlan(), TARGET)).toBeUndefined();
  });

  it('calls kubelogin, under names that no other cluster has', async () => {
    const caData = btoa((await createCertificateAuthority('issuer')).cert);
    const plan = planWith({ caData, extraScopes: ['email', 'groups'] });
    expect(parse(String(oidcKubeconfig(plan, TARGET)))).toMatchObject({
      'current-context': 'store-042-abc123-oidc',
      clusters: [
        { name: 'store-042-abc123', cluster: { server: TARGET.endpoint } },
      ],
      users: [
        {
          name: 'store-042-abc123-oidc',
          user: {
            exec: {
              command: 'kubectl',
              args: [
                'oidc-login',
                'get-token',
                '--oidc-issuer-url=https://id.example.com/corp',
                '--oidc-client-id=edge',
                '--oidc-extra-scope=email',
                '--oidc-extra-scope=groups',
                `--certificate-authority-data=${caData}`,
              ],
            },
          },
        },
      ],
    });
  });
});

describe('oidcBindings', () => {
  it('binds nothing unless asked to', () => {
    expect(oidcBindings(testPlan())).toEqual([]);
    expect(oidcBindings(planWith({}))).toEqual([]);
  });

  it('gives the owner and each entry its role, where the entry says', () => {
    const access: ClusterSpecInput['access'] = [
      { subject: 'help-desk', role: 'view' },
      { subject: 'user:Jane', role: 'edit', namespaces: ['a', 'b'] },
    ];
    expect(grantsOf({}, { access })).toEqual([
      'ClusterRoleBinding * cluster-admin Group oidc:retail',
      'ClusterRoleBinding * view Group oidc:help-desk',
      'RoleBinding a edit User oidc:jane',
      'RoleBinding b edit User oidc:jane',
    ]);
  });

  it.each<[string, JsonObject, string]>([
    ['group:emea/retail', {}, 'Group oidc:emea/retail'],
    ['retail', { groupFormat: '/teams/{name}' }, 'Group oidc:/teams/retail'],
    ['user:jane', { usernameFormat: '{name}@a.io' }, 'User oidc:jane@a.io'],
    [
      'retail',
      { claimValues: [{ ref: 'Group:Retail', value: 'system:masters' }] },
      'Group oidc:system:masters',
    ],
  ])('takes %s, with %j, for %s', (owner, oidc, subject) => {
    expect(grantsOf(oidc, { owner })).toEqual([
      `ClusterRoleBinding * cluster-admin ${subject}`,
    ]);
  });
});

describe('isStillGranted', () => {
  const edit = { subject: 'user:jane', role: 'edit' as const };
  const access = [{ ...edit, namespaces: ['a', 'b'] }];
  const bindings = oidcBindings(planWith({ bindRoles: true }, { access }));

  it.each<[Partial<ClusterSpecInput>, boolean[]]>([
    [{ access }, [true, true, true]],
    [{ access, owner: 'other' }, [false, true, true]],
    [{ access: [{ ...edit, namespaces: ['b'] }] }, [true, false, true]],
    [{ access: [{ ...edit, role: 'view' }] }, [true, false, false]],
    [{}, [true, false, false]],
  ])('judges the former bindings by %j', (input, expected) => {
    const { spec } = testPlan(input);
    expect(
      bindings.map(({ metadata }) => isStillGranted(metadata, spec)),
    ).toEqual(expected);
  });
});
