import type { PermissionsService } from '@backstage/backend-plugin-api';
import type { PolicyDecision } from '@backstage/plugin-permission-common';
import type { Settings } from '../../config/readSettings';
import { ALL_RIGHTS, rightsOf } from '../../model/accessRules';
import { askBackstage } from '../../util/askBackstage';
import type { Caller } from './Caller';
import { Action, ClusterRights, permissionsOf } from './ClusterRights';
import type { ClusterResource } from './permissionRules';

export type DecisionCheck = (
  decision: PolicyDecision,
  cluster: ClusterResource,
) => boolean;
export type RightsFor = (cluster: ClusterResource) => ClusterRights;

/** Asks Backstage's permission policy once for a request, however many clusters that is about. */
export class Authorizer {
  constructor(
    private readonly permissions: PermissionsService,
    private readonly holds: DecisionCheck,
    private readonly settings: Settings,
  ) {}

  /** Asks about `actions` and `list`. The rights that result refuse every other action. */
  async ask(caller: Caller, ...actions: Action[]): Promise<RightsFor> {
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
    // Backstage asks no policy about a service, so the owner rule always applies to services.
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
