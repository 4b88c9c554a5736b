import type { Settings } from '../config/readSettings';
import type { ClusterLimits } from '../hosts/ClusterLimits';
import type { Hosts } from '../hosts/fleet';
import type { NameClaims } from '../hosts/NameClaims';
import type { Authorizer } from './authorization/Authorizer';
import type { ClusterDirectory } from './ClusterDirectory';
import type { TenantAccess } from './TenantAccess';

/** What every feature's handlers are built from. */
export interface ServiceParts {
  settings: Settings;
  hosts: Hosts;
  claims: NameClaims;
  limits: ClusterLimits;
  directory: ClusterDirectory;
  authorizer: Authorizer;
  access: TenantAccess;
}
