import { InputError, NotAllowedError } from '@backstage/errors';
import {
  backupClonePermission,
  backupDeletePermission,
  backupListPermission,
  backupRecoverPermission,
  Cluster,
  clusterBackupPermission,
  clusterCreatePermission,
  clusterDeletePermission,
  clusterDeployPermission,
  clusterInspectPermission,
  clusterJoinPermission,
  clusterListPermission,
  clusterMovePermission,
  clusterRestorePermission,
  ClusterPermission,
  clusterUpdatePermission,
  kubeconfigPermissions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  accessBasis,
  ADMIN,
  covers,
  describeScope,
  Holder,
  Rights,
  Scope,
} from '../../model/accessRules';
import type { ClusterResource } from './permissionRules';
import type { Caller } from './Caller';

interface ActionRule {
  /** Completes "… may not … the cluster". */
  verb: string;
  /** What the policy must allow. */
  permission?: ClusterPermission;
  /** One of these roles must be left once the policy has had its say. */
  roles?: Array<Scope['role']>;
  /** Those whom the owner rule lets in. Without it, anyone. */
  audience?: keyof typeof AUDIENCES;
}

const AUDIENCES = {
  managers: { others: '', has: ({ manages }: Rights) => manages },
  admins: {
    others: ', those with admin on its access list',
    has: ({ roles }: Rights) => covers(roles, ADMIN),
  },
  editors: {
    others: ', those with admin or edit on its access list',
    has: ({ roles }: Rights) => roles.some(({ role }) => role !== 'view'),
  },
  viewers: {
    others: ', those on its access list',
    has: ({ roles }: Rights) => roles.length > 0,
  },
};

const RULES = {
  list: { verb: 'see', permission: clusterListPermission },
  inspect: {
    verb: 'look inside',
    permission: clusterInspectPermission,
    audience: 'viewers',
  },
  create: {
    verb: 'create',
    permission: clusterCreatePermission,
    audience: 'managers',
  },
  update: {
    verb: 'change',
    permission: clusterUpdatePermission,
    audience: 'managers',
  },
  delete: {
    verb: 'delete',
    permission: clusterDeletePermission,
    audience: 'managers',
  },
  join: {
    verb: 'manage the devices of',
    permission: clusterJoinPermission,
    audience: 'admins',
  },
  deploy: {
    verb: 'deploy to',
    permission: clusterDeployPermission,
    roles: ['admin', 'edit'],
    audience: 'editors',
  },
  kubeconfig: {
    verb: 'have a kubeconfig for',
    roles: ['admin', 'edit', 'view'],
    audience: 'viewers',
  },
  backup: {
    verb: 'back up',
    permission: clusterBackupPermission,
    audience: 'managers',
  },
  restore: {
    verb: 'restore',
    permission: clusterRestorePermission,
    audience: 'managers',
  },
  move: {
    verb: 'move',
    permission: clusterMovePermission,
    audience: 'managers',
  },
  listBackups: {
    verb: 'see the backups of',
    permission: backupListPermission,
    audience: 'admins',
  },
  deleteBackup: {
    verb: 'delete a backup of',
    permission: backupDeletePermission,
    audience: 'managers',
  },
  clone: {
    verb: 'clone',
    permission: backupClonePermission,
    roles: ['admin'],
    audience: 'admins',
  },
  recover: {
    verb: 'recover',
    permission: backupRecoverPermission,
    roles: ['admin'],
    audience: 'managers',
  },
} satisfies Record<string, ActionRule>;

export type Action = keyof typeof RULES;
export const ACTIONS = Object.keys(RULES) as Action[];

/** What the policy must be asked in order to judge an action. */
export function permissionsOf(action: Action): ClusterPermission[] {
  const { permission, roles = [] }: ActionRule = RULES[action];
  return [
    ...(permission ? [permission] : []),
    ...roles.map(role => kubeconfigPermissions[role]),
  ];
}

/** What one caller may do with one cluster. The owner rule and the permission policy must both agree. */
export class ClusterRights {
  constructor(
    private readonly caller: Caller,
    private readonly cluster: ClusterResource,
    private readonly rights: Rights,
    private readonly policyAllows: (permission: ClusterPermission) => boolean,
  ) {}

  /** The roles that it may have credentials for, strongest first. */
  get roles(): Scope[] {
    return this.rights.roles.filter(({ role }) =>
      this.policyAllows(kubeconfigPermissions[role]),
    );
  }

  /** The only namespaces that it may look into. Undefined for all. */
  get namespaces(): string[] | undefined {
    return this.rights.roles.find(({ role }) => role === 'view')?.namespaces;
  }

  get holder(): Holder {
    const { ref, isUser, memberships } = this.caller;
    return {
      ref,
      memberships: isUser ? memberships : undefined,
      basis: accessBasis(this.cluster),
    };
  }

  may(action: Action): boolean {
    return this.denialReason(action) === undefined;
  }

  /** `attempt` completes "… may not …", where the action's own words would mislead. */
  assert(action: Action, attempt?: string): void {
    const obstacle = this.denialReason(action);
    if (obstacle) {
      throw this.refusal(
        attempt ?? `${RULES[action].verb} "${this.cluster.name}"`,
        obstacle,
      );
    }
  }

  sees(namespace: string | undefined): boolean {
    return this.namespaces?.includes(namespace ?? '') ?? true;
  }

  /** Without a namespace, it must see the whole cluster. */
  assertSees(namespace?: string): void {
    if (!this.sees(namespace)) {
      throw this.refusal(
        `see ${namespace ? `the namespace ${namespace}` : 'all'} of "${
          this.cluster.name
        }"`,
        `the access list gives only ${this.namespaces?.join(', ')}`,
      );
    }
  }

  /** Completes what a request asks for with the most that the caller may have, and refuses more. */
  scopeFor(asked: Partial<Scope>): Scope {
    const { roles } = this;
    const role = asked.role ?? roles[0].role;
    const held = roles.find(scope => scope.role === role);
    const scope = { role, namespaces: asked.namespaces ?? held?.namespaces };
    if (held && role === 'edit' && !scope.namespaces) {
      throw new InputError(
        'Invalid kubeconfig request. namespaces: is required for the role edit',
      );
    }
    if (!covers(roles, scope)) {
      throw this.refusal(
        `have ${describeScope(scope)} in "${this.cluster.name}"`,
        `it may have ${roles.map(describeScope).join('; ')}`,
      );
    }
    return scope;
  }

  /** The role that a deployment to these namespaces runs with. */
  scopeToDeploy(namespaces: string[]): Scope {
    return covers(this.roles, ADMIN)
      ? ADMIN
      : this.scopeFor({ role: 'edit', namespaces });
  }

  /** Add-ons' values are for those who may change the cluster. */
  view(cluster: Cluster): Cluster {
    return this.may('update')
      ? cluster
      : { ...cluster, addons: cluster.addons?.map(({ name }) => ({ name })) };
  }

  private denialReason(action: Action): string | undefined {
    const { permission, roles, audience }: ActionRule = RULES[action];
    if (audience && !AUDIENCES[audience].has(this.rights)) {
      const owners = this.may('list')
        ? `members of ${this.cluster.owner}`
        : 'its owners';
      return `only ${owners}${AUDIENCES[audience].others} and admins may`;
    }
    if (permission && !this.policyAllows(permission)) {
      return `the permission policy denies ${permission.name}`;
    }
    if (roles && !this.roles.some(({ role }) => roles.includes(role))) {
      return `the permission policy denies a kubeconfig with the role ${roles.join(
        ' or ',
      )}`;
    }
    return undefined;
  }

  private refusal(attempt: string, reason: string): NotAllowedError {
    return new NotAllowedError(
      `${this.caller.ref} may not ${attempt}: ${reason}`,
    );
  }
}
