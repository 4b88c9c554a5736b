import { NotAllowedError, toError } from '@backstage/errors';
import {
  atField,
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
  ClusterPermission,
  clusterRestorePermission,
  clusterRotatePermission,
  clusterUpdatePermission,
  invalidField,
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
import type { Caller } from './Caller';
import type { ClusterResource } from './permissionRules';

interface ActionRule {
  /** Completes "… may not … the cluster". */
  verb: string;
  /** What the policy must allow. */
  permission?: ClusterPermission;
  /** The policy must allow a kubeconfig with one of these roles. */
  roles?: Array<Scope['role']>;
  /** Whom the owner rule allows. Absent for everyone. */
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
  rotate: {
    verb: 'rotate the keys of',
    permission: clusterRotatePermission,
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

  /** The roles that the caller may have credentials for, strongest first. */
  get roles(): Scope[] {
    return this.rights.roles.filter(({ role }) =>
      this.policyAllows(kubeconfigPermissions[role]),
    );
  }

  /** The only namespaces that the caller may look into. Undefined for all. */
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

  /** Like `assert`, for a refusal that one field of the request has caused. */
  assertAt(path: string, action: Action, attempt?: string): void {
    try {
      this.assert(action, attempt);
    } catch (error) {
      throw atField(path, toError(error));
    }
  }

  /** `attempt` completes "… may not …", where the action's own words would mislead. */
  assert(action: Action, attempt?: string): void {
    const reason = this.denialReason(action);
    if (reason) {
      const usual = `${RULES[action].verb} "${this.cluster.name}"`;
      throw this.refusal(attempt ?? usual, reason);
    }
  }

  sees(namespace: string | undefined): boolean {
    return this.namespaces?.includes(namespace ?? '') ?? true;
  }

  /** Without a namespace, the caller must be able to see the whole cluster. */
  assertSees(namespace?: string): void {
    if (!this.sees(namespace)) {
      const part = namespace ? `the namespace ${namespace}` : 'all';
      throw this.refusal(
        `see ${part} of "${this.cluster.name}"`,
        `the access list gives only ${this.namespaces?.join(', ')}`,
      );
    }
  }

  /** Fills in what a request leaves out with the most that the caller may have, and refuses a request for more. */
  scopeFor(asked: Partial<Scope>): Scope {
    const { roles } = this;
    const role = asked.role ?? roles[0].role;
    const held = roles.find(scope => scope.role === role);
    const scope = { role, namespaces: asked.namespaces ?? held?.namespaces };
    if (held && role === 'edit' && !scope.namespaces) {
      throw invalidField(
        'kubeconfig request',
        'namespaces',
        'is required for the role edit',
      );
    }
    if (!covers(roles, scope)) {
      throw this.scopeRefusal(scope);
    }
    return scope;
  }

  /** Refuses the field that asks for a role, unless the caller may have a kubeconfig with that role. */
  assertHas(path: string, scope: Scope): void {
    if (!covers(this.roles, scope)) {
      throw atField(path, this.scopeRefusal(scope));
    }
  }

  /** The role that a deployment to these namespaces runs with. */
  scopeToDeploy(namespaces: string[]): Scope {
    return covers(this.roles, ADMIN)
      ? ADMIN
      : this.scopeFor({ role: 'edit', namespaces });
  }

  /** Hides the add-ons' values from callers who may not change the cluster. */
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
      const wanted = roles.join(' or ');
      return `the permission policy denies a kubeconfig with the role ${wanted}`;
    }
    return undefined;
  }

  private scopeRefusal(scope: Scope): NotAllowedError {
    return this.refusal(
      `have ${describeScope(scope)} in "${this.cluster.name}"`,
      `it may have ${this.roles.map(describeScope).join('; ') || 'no role'}`,
    );
  }

  private refusal(attempt: string, reason: string): NotAllowedError {
    return new NotAllowedError(
      `${this.caller.ref} may not ${attempt}: ${reason}`,
    );
  }
}
