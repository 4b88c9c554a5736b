import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import { mockCredentials, mockServices } from '@backstage/backend-test-utils';
import { NotAllowedError } from '@backstage/errors';
import { catalogServiceMock } from '@backstage/plugin-catalog-node/testUtils';
import { testSettings } from '../../__testUtils__/testSettings';
import { identifyCaller } from './Caller';
import { GroupTree } from '../../model/GroupTree';

const group = (name: string) => `group:default/${name}`;
const RETAIL = group('retail');
const ADA = 'user:default/ada';

const services = [
  { subject: 'ci', owners: ['retail'] },
  { subject: 'ci', owners: ['user:ada'] },
  { subject: 'gitops', owners: ['platform'] },
];
const PARENTS = { till: 'north', north: 'retail', hen: 'egg', egg: 'hen' };
const entities = Object.entries(PARENTS).map(([name, parent]) => ({
  apiVersion: 'backstage.io/v1alpha1',
  kind: 'Group',
  metadata: { name, namespace: 'default' },
  relations: [
    { type: 'childOf', targetRef: group(parent) },
    { type: 'parentOf', targetRef: group('below') },
  ],
}));

const userIn = (groups: string[]) => ({
  apiVersion: 'backstage.io/v1alpha1',
  kind: 'User',
  metadata: { name: 'ada', namespace: 'default' },
  relations: groups.map(targetRef => ({ type: 'memberOf', targetRef })),
});

async function identify(
  credentials: BackstageCredentials,
  {
    groups = [] as string[],
    initiator = undefined as string | undefined,
    includeChildGroups = true,
    recheckGroups = true,
    listed = undefined as string[] | undefined,
    catalog = catalogServiceMock({
      entities: [...entities, userIn(listed ?? groups)],
    }),
  } = {},
) {
  const auth = mockServices.auth();
  const settings = testSettings({
    access: { services, includeChildGroups, recheckGroups },
  });
  const { ref, memberships } = await identifyCaller(
    {
      auth,
      userInfo: mockServices.userInfo({ ownershipEntityRefs: groups }),
      groups: new GroupTree(catalog, auth, settings.access),
      settings,
    },
    credentials,
    initiator,
  );
  return [ref, memberships];
}

describe('identifyCaller', () => {
  const ada = mockCredentials.user(ADA);

  it.each([
    [[], []],
    [['Group:Default/Retail'], ['retail']],
    [[group('till')], ['till', 'north', 'retail']],
    [[group('hen')], ['hen', 'egg']],
  ])('takes a user in %j for a member of %j', async (groups, all) => {
    expect(await identify(ada, { groups })).toEqual([
      ADA,
      [ADA, ...all.map(group)],
    ]);
  });

  it.each([
    ['a group that the user has left', ['till'], [], true, []],
    ['it all the same when told to', ['north'], [], false, ['north', 'retail']],
    [
      'a group that the catalog does not have',
      ['elsewhere'],
      [],
      true,
      ['elsewhere'],
    ],
    [
      'a parent that the sign-in names',
      ['north'],
      ['till'],
      true,
      ['north', 'retail'],
    ],
  ])('judges %s', async (_, claimed, listed, recheckGroups, all) => {
    const options = {
      groups: claimed.map(group),
      listed: listed.map(group),
      recheckGroups,
    };

    expect(await identify(ada, options)).toEqual([
      ADA,
      [ADA, ...all.map(group)],
    ]);
  });

  it('leaves out parents when told to', async () => {
    expect(
      await identify(ada, {
        groups: [group('till')],
        includeChildGroups: false,
      }),
    ).toEqual([ADA, [ADA, group('till')]]);
  });

  it('does not guess while the catalog fails', async () => {
    const catalog = catalogServiceMock({ entities });
    jest
      .spyOn(catalog, 'getEntitiesByRefs')
      .mockRejectedValue(new Error('it is down'));
    await expect(
      identify(ada, { groups: [group('till')], catalog }),
    ).rejects.toMatchObject({
      name: 'ServiceUnavailableError',
      message: 'Cannot ask the catalog about your groups: it is down',
    });
  });

  it.each([
    ['ci', undefined, 'ci', [RETAIL, ADA]],
    ['plugin:catalog', undefined, 'plugin:catalog', []],
    ['plugin:scaffolder', undefined, 'plugin:scaffolder', []],
    ['plugin:scaffolder', 'ci', 'ci', [RETAIL, ADA]],
    ['plugin:scaffolder', ADA, ADA, []],
    ['plugin:catalog', 'gitops', 'plugin:catalog', []],
    ['ci', 'gitops', 'ci', [RETAIL, ADA]],
  ])(
    'takes the service %s, naming %s, for %s',
    async (subject, initiator, ref, memberships) => {
      expect(
        await identify(mockCredentials.service(subject), { initiator }),
      ).toEqual([ref, memberships]);
    },
  );

  it('ignores an initiator that a user names', async () => {
    expect(await identify(ada, { initiator: 'gitops' })).toEqual([ADA, [ADA]]);
  });

  it('refuses whoever is not signed in', async () => {
    await expect(identify(mockCredentials.none())).rejects.toThrow(
      NotAllowedError,
    );
  });
});
