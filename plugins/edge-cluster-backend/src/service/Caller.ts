import type {
  AuthService,
  BackstageCredentials,
  UserInfoService,
} from '@backstage/backend-plugin-api';
import { NotAllowedError } from '@backstage/errors';
import type { Settings } from '../config/readSettings';

/** Who is asking. */
export interface Caller {
  /** A user's entity reference, or a service's subject. */
  ref: string;
  /** The owners that it belongs to or acts for. */
  owners: string[];
  isAdmin: boolean;
}

const SCAFFOLDER = 'plugin:scaffolder';

export interface CallerSources {
  auth: AuthService;
  userInfo: UserInfoService;
  settings: Settings;
}

/** `initiator` is the service that started a task, which only the scaffolder may name. */
export async function identifyCaller(
  { auth, userInfo, settings }: CallerSources,
  credentials: BackstageCredentials,
  initiator?: string,
): Promise<Caller> {
  const caller = (ref: string, refs: string[]): Caller => {
    const owners = refs.map(owner => owner.toLocaleLowerCase('en-US'));
    return {
      ref,
      owners,
      isAdmin: owners.some(owner => settings.admins.includes(owner)),
    };
  };
  if (auth.isPrincipal(credentials, 'user')) {
    const { userEntityRef, ownershipEntityRefs } = await userInfo.getUserInfo(
      credentials,
    );
    return caller(userEntityRef, [userEntityRef, ...ownershipEntityRefs]);
  }
  if (!auth.isPrincipal(credentials, 'service')) {
    throw new NotAllowedError('Only users and services may call this API');
  }
  const { subject } = credentials.principal;
  const ref = subject === SCAFFOLDER ? initiator ?? subject : subject;
  return caller(
    ref,
    settings.access.services
      .filter(service => service.subject === ref)
      .flatMap(service => service.owners),
  );
}

export function actsFor(caller: Caller, owner: string): boolean {
  return caller.isAdmin || caller.owners.includes(owner);
}

/** The owner rule. `action` completes the sentence "you may not …". */
export function assertActsFor(
  caller: Caller,
  owner: string,
  action: string,
): void {
  if (!actsFor(caller, owner)) {
    throw new NotAllowedError(
      `${caller.ref} may not ${action}: only members of ${owner} and admins may`,
    );
  }
}
