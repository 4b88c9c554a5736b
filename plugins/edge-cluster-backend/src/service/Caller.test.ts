import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import { mockCredentials, mockServices } from '@backstage/backend-test-utils';
import { NotAllowedError } from '@backstage/errors';
import { testSettings } from '../__testUtils__/testSettings';
import { assertActsFor, identifyCaller } from './Caller';

const RETAIL = 'group:default/retail';
const PLATFORM = 'group:default/platform';
const ADA = 'user:default/ada';

const settings = testSettings({
  admins: ['platform', 'user:root'],
  access: {
    services: [
      { subject: 'ci', owners: ['retail'] },
      { subject: 'ci', owners: ['user:ada'] },
      { subject: 'gitops', owners: ['platform'] },
    ],
  },
});

function identify(
  credentials: BackstageCredentials,
  { groups = [], initiator }: { groups?: string[]; initiator?: string } = {},
) {
  const userInfo = mockServices.userInfo({ ownershipEntityRefs: groups });
  return identifyCaller(
    { auth: mockServices.auth(), userInfo, settings },
    credentials,
    initiator,
  );
}

describe('identifyCaller', () => {
  it.each([
    [ADA, [], [ADA], false],
    [ADA, ['Group:Default/Retail'], [ADA, RETAIL], false],
    [ADA, ['group:default/Platform'], [ADA, PLATFORM], true],
    ['user:default/root', [], ['user:default/root'], true],
    ['user:default/platform', [], ['user:default/platform'], false],
  ])('knows the user %s in %j', async (ref, groups, owners, isAdmin) => {
    await expect(
      identify(mockCredentials.user(ref), { groups }),
    ).resolves.toEqual({ ref, owners, isAdmin });
  });

  it.each([
    ['ci', undefined, 'ci', [RETAIL, ADA], false],
    ['gitops', undefined, 'gitops', [PLATFORM], true],
    ['plugin:catalog', undefined, 'plugin:catalog', [], false],
    ['plugin:scaffolder', undefined, 'plugin:scaffolder', [], false],
    ['plugin:scaffolder', 'ci', 'ci', [RETAIL, ADA], false],
    ['plugin:scaffolder', 'user:default/root', 'user:default/root', [], false],
    ['plugin:catalog', 'gitops', 'plugin:catalog', [], false],
    ['ci', 'gitops', 'ci', [RETAIL, ADA], false],
  ])(
    'takes the service %s, naming %s, for %s',
    async (subject, initiator, ref, owners, isAdmin) => {
      await expect(
        identify(mockCredentials.service(subject), { initiator }),
      ).resolves.toEqual({ ref, owners, isAdmin });
    },
  );

  it('ignores an initiator that a user names', async () => {
    await expect(
      identify(mockCredentials.user(ADA), { initiator: 'gitops' }),
    ).resolves.toEqual({ ref: ADA, owners: [ADA], isAdmin: false });
  });

  it('refuses whoever is not signed in', async () => {
    await expect(identify(mockCredentials.none())).rejects.toThrow(
      NotAllowedError,
    );
  });
});

describe('assertActsFor', () => {
  const act = (owners: string[], isAdmin: boolean) => () =>
    assertActsFor({ ref: ADA, owners, isAdmin }, RETAIL, 'delete "store"');

  it('passes members and admins', () => {
    expect(act([ADA, RETAIL], false)).not.toThrow();
    expect(act([ADA], true)).not.toThrow();
  });

  it('tells anyone else who may', () => {
    const attempt = act([ADA, `${RETAIL}-north`], false);
    expect(attempt).toThrow(NotAllowedError);
    expect(attempt).toThrow(
      `${ADA} may not delete "store": only members of ${RETAIL} and admins may`,
    );
  });
});
