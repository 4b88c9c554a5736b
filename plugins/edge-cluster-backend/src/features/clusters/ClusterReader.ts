import {
  type Cluster,
  type ClusterPage,
  type ClusterPermissions,
  clusterPermissionsSchema,
  type ClusterQuery,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Authorizer } from '../../api/authorization/Authorizer';
import type { Caller } from '../../api/authorization/Caller';
import { ACTIONS } from '../../api/authorization/ClusterRights';
import type { ClusterDirectory } from '../../api/ClusterDirectory';
import type { Settings } from '../../config/readSettings';

const SHOWN_ACTIONS = clusterPermissionsSchema
  .keyof()
  .exclude(['namespaces', 'kubeconfigs', 'oidc']).options;

/** Clusters as a caller may see them. */
export class ClusterReader {
  constructor(
    private readonly directory: ClusterDirectory,
    private readonly authorizer: Authorizer,
    private readonly settings: Settings,
  ) {}

  async list(caller: Caller, query: ClusterQuery): Promise<ClusterPage> {
    const rightsFor = await this.authorizer.ask(caller, 'update');
    const page = await this.directory.list(
      query,
      cluster =>
        (!query.mine || caller.memberships.includes(cluster.owner)) &&
        rightsFor(cluster).may('list'),
    );
    return {
      ...page,
      items: page.items.map(cluster => rightsFor(cluster).view(cluster)),
    };
  }

  async get(caller: Caller, name: string): Promise<Cluster> {
    const { cluster } = await this.directory.find(name);
    const rightsFor = await this.authorizer.ask(caller, 'update');
    const rights = rightsFor(cluster);
    rights.assert('list');
    return rights.view(cluster);
  }

  async permissions(caller: Caller, name: string): Promise<ClusterPermissions> {
    const { cluster } = await this.directory.find(name);
    const rightsFor = await this.authorizer.ask(caller, ...ACTIONS);
    const rights = rightsFor(cluster);
    rights.assert('list');
    const hasIssuer = Boolean(
      this.settings.profiles.get(cluster.profile)?.oidc,
    );
    return {
      ...(Object.fromEntries(
        SHOWN_ACTIONS.map(action => [action, rights.may(action)]),
      ) as Record<(typeof SHOWN_ACTIONS)[number], boolean>),
      namespaces: rights.namespaces,
      kubeconfigs: rights.roles,
      oidc: hasIssuer && rights.may('kubeconfig'),
    };
  }
}
