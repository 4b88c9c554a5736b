import type {
  AuthService,
  BackstageCredentials,
  UserInfoService,
} from '@backstage/backend-plugin-api';
import { NotAllowedError } from '@backstage/errors';
import type { JsonObject } from '@backstage/types';
import type { Settings } from '../../config/readSettings';
import { membershipsOfService } from '../../model/accessRules';
import type { GroupTree } from '../../model/GroupTree';

/** Who is asking, in one request. */
export interface Caller {
  /** A user's entity reference, or a service's subject. */
  ref: string;
  isUser: boolean;
  /** The users and groups that the caller is, belongs to or acts for. */
  memberships: string[];
  credentials: BackstageCredentials;
  /** Extra details for the request's audit event. Never a secret. */
  auditNotes: JsonObject;
}

const SCAFFOLDER = 'plugin:scaffolder';

export interface CallerSources {
  auth: AuthService;
  userInfo: UserInfoService;
  groups: GroupTree;
  settings: Settings;
}

/** `initiator` is the service that started a task, which only the scaffolder may name. */
export async function identifyCaller(
  { auth, userInfo, groups, settings }: CallerSources,
  credentials: BackstageCredentials,
  initiator?: string,
): Promise<Caller> {
  if (auth.isPrincipal(credentials, 'user')) {
    const user = await userInfo.getUserInfo(credentials);
    const ref = user.userEntityRef;
    const memberships = await groups.ofCaller(ref, user.ownershipEntityRefs);
    return { ref, isUser: true, memberships, credentials, auditNotes: {} };
  }
  if (!auth.isPrincipal(credentials, 'service')) {
    throw new NotAllowedError('Only users and services may call this API');
  }
  const { subject } = credentials.principal;
  const ref = subject === SCAFFOLDER ? initiator ?? subject : subject;
  const memberships = membershipsOfService(settings, ref);
  return { ref, isUser: false, memberships, credentials, auditNotes: {} };
}
