import type { PermissionsService } from '@backstage/backend-plugin-api';
import type { PolicyDecision } from '@backstage/plugin-permission-common';
import type { Settings } from '../../config/readSettings';
import { ALL_RIGHTS, rightsOf } from '../../model/accessRules';
import type { ClusterResource } from './permissionRules';
import { askBackstage } from '../../util/askBackstage';
import type { Caller } from './Caller';
import { Action, permissionsOf, ClusterRights } from './ClusterRights';

export type DecisionCheck = (
  decision: PolicyDecision,
  cluster: ClusterResource,
) => boolean;
export type StandingIn = (cluster: ClusterResource) => ClusterRights;

/** Asks Backstage's permission policy once for a request, however many clusters that is about. */
export class Authorizer {
  constructor(
    private readonly permissions: PermissionsService,
    private readonly holds: DecisionCheck,
    private readonly settings: Settings,
  ) {}

  /** It always asks about `list`. Any other action that is not asked about is refused. */
  async ask(caller: Caller, ...actions: Action[]): Promise<StandingIn> {
    const asked = [
      ...new Set(['list' as const, ...actions].flatMap(permissionsOf)),
    ];
    const decisions = await askBackstage(
      'the permission policy',
      this.permissions.authorizeConditional(
        asked.map(permission => ({ permission })),
        { credentials: caller.credentials },
      ),
    );
    // Backstage asks no policy about a service, so the owner rule always holds for those.
    const isUpToPolicy =
      caller.isUser && !this.settings.access.requireOwnership;
    return cluster =>
      new ClusterRights(
        caller,
        cluster,
        isUpToPolicy
          ? ALL_RIGHTS
          : rightsOf(cluster, caller.memberships, this.settings),
        permission => {
          const decision = decisions[asked.indexOf(permission)];
          return decision !== undefined && this.holds(decision, cluster);
        },
      );
  }
}
