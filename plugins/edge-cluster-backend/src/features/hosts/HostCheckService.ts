import type { PermissionsService } from '@backstage/backend-plugin-api';
import {
  ConflictError,
  NotAllowedError,
  NotFoundError,
} from '@backstage/errors';
import { AuthorizeResult } from '@backstage/plugin-permission-common';
import {
  atField,
  hostCheckPermission,
  type HostChecks,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Caller } from '../../api/authorization/Caller';
import type { Settings } from '../../config/readSettings';
import { isAdmin } from '../../model/accessRules';
import { askBackstage } from '../../util/askBackstage';
import type { Asked, HostChecker } from './checks/HostChecker';

/** Runs hosts' checks, both for admins to read and before a cluster is placed on a host. */
export class HostCheckService {
  constructor(
    private readonly checkers: ReadonlyMap<string, HostChecker>,
    private readonly permissions: PermissionsService,
    private readonly settings: Settings,
  ) {}

  async mayCheck({
    isUser,
    memberships,
    credentials,
  }: Caller): Promise<boolean> {
    const { access } = this.settings;
    const isUpToPolicy = isUser && !access.requireOwnership;
    if (!isUpToPolicy && !isAdmin(this.settings, memberships)) {
      return false;
    }
    const [{ result }] = await askBackstage(
      'the permission policy',
      this.permissions.authorize([{ permission: hostCheckPermission }], {
        credentials,
      }),
    );
    return result === AuthorizeResult.ALLOW;
  }

  async check(caller: Caller, host: string): Promise<HostChecks> {
    if (!(await this.mayCheck(caller))) {
      throw new NotAllowedError(
        `${caller.ref} may not check hosts: only admins with the permission ${hostCheckPermission.name} may`,
      );
    }
    return { items: await this.checkerOf(host).all() };
  }

  /** Refuses a cluster that could not work on its host. */
  async assertCanRun(asked: Asked): Promise<void> {
    const { host } = asked.spec;
    const failed = await this.checkerOf(host).failure(asked);
    if (failed) {
      const message = `The host "${host}" fails the check "${failed.name}". ${failed.message}`;
      throw atField('host', new ConflictError(message));
    }
  }

  private checkerOf(host: string): HostChecker {
    const checker = this.checkers.get(host);
    if (!checker) {
      throw new NotFoundError(`There is no host named "${host}"`);
    }
    return checker;
  }
}
