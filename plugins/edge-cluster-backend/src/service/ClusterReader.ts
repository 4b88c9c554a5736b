import type {
  Cluster,
  ClusterPage,
  ClusterPermissions,
  ClusterQuery,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../config/readSettings';
import type { Authorizer } from './Authorizer';
import type { Caller } from './Caller';
import type { ClusterDirectory } from './ClusterDirectory';
import { ACTIONS } from './Standing';

/** Clusters as a caller may see them. */
export class ClusterReader {
  constructor(
    private readonly directory: ClusterDirectory,
    private readonly authorizer: Authorizer,
    private readonly settings: Settings,
  ) {}

  async list(caller: Caller, query: ClusterQuery): Promise<ClusterPage> {
    const standingIn = await this.authorizer.ask(caller, 'update');
    const page = await this.directory.list(
      query,
      cluster =>
        (!query.mine || caller.memberships.includes(cluster.owner)) &&
        standingIn(cluster).may('list'),
    );
    return {
      ...page,
      items: page.items.map(cluster => standingIn(cluster).view(cluster)),
    };
  }

  async get(caller: Caller, name: string): Promise<Cluster> {
    const { cluster } = await this.directory.find(name);
    const standingIn = await this.authorizer.ask(caller, 'update');
    const standing = standingIn(cluster);
    standing.assert('list');
    return standing.view(cluster);
  }

  async permissions(caller: Caller, name: string): Promise<ClusterPermissions> {
    const { cluster } = await this.directory.find(name);
    const standingIn = await this.authorizer.ask(caller, ...ACTIONS);
    const standing = standingIn(cluster);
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
