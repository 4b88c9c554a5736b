import type {
  Cluster,
  ClusterPage,
  ClusterPermissions,
  ClusterQuery,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../../config/readSettings';
import type { Authorizer } from '../../api/authorization/Authorizer';
import type { Caller } from '../../api/authorization/Caller';
import type { ClusterDirectory } from '../../api/ClusterDirectory';
import { ACTIONS } from '../../api/authorization/ClusterRights';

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
    const standing = rightsFor(cluster);
    standing.assert('list');
    return standing.view(cluster);
  }

  async permissions(caller: Caller, name: string): Promise<ClusterPermissions> {
    const { cluster } = await this.directory.find(name);
    const rightsFor = await this.authorizer.ask(caller, ...ACTIONS);
    const standing = rightsFor(cluster);
    standing.assert('list');
    const hasIssuer = Boolean(
      this.settings.profiles.get(cluster.profile)?.oidc,
    );
    return {
      inspect: standing.may('inspect'),
      update: standing.may('update'),
      delete: standing.may('delete'),
      join: standing.may('join'),
      deploy: standing.may('deploy'),
      backup: standing.may('backup'),
      restore: standing.may('restore'),
      move: standing.may('move'),
      listBackups: standing.may('listBackups'),
      deleteBackup: standing.may('deleteBackup'),
      clone: standing.may('clone'),
      namespaces: standing.namespaces,
      kubeconfigs: standing.roles,
      oidc: hasIssuer && standing.may('kubeconfig'),
    };
  }
}
