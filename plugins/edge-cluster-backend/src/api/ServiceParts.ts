import type { Settings } from '../config/readSettings';
import type { ClusterLimits } from '../hosts/ClusterLimits';
import type { Hosts } from '../hosts/fleet';
import type { NameClaims } from '../hosts/NameClaims';
import type { Authorizer } from './authorization/Authorizer';
import type { ClusterDirectory } from './ClusterDirectory';
import type { Losses } from './Losses';

/** What the services that change clusters have in common. */
export interface ServiceParts {
  settings: Settings;
  hosts: Hosts;
  claims: NameClaims;
  limits: ClusterLimits;
  directory: ClusterDirectory;
  authorizer: Authorizer;
  losses: Losses;
}

export interface WriteOptions {
  dryRun?: boolean;
  acceptLoss?: boolean;
  idempotencyKey?: string;
}
