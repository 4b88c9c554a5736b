import type { UrlReaderService } from '@backstage/backend-plugin-api';
import type {
  ControllerServices,
  ReconcileContext,
} from '../engine/ReconcileContext';
import type { Step } from '../engine/Step';
import { BackupStore } from '../features/backups';
import type { Pool } from '../features/clusters';
import { ConfigRollouts } from '../features/controlplane';
import { HostChecker } from '../features/hosts';

/** The engine's services, and those of the features that the controller of one host wires in. */
export interface ControllerParts extends ControllerServices {
  store?: BackupStore;
  checker: HostChecker;
  reader: UrlReaderService;
  /** The host's warm pools, by shape. */
  pools: ReadonlyMap<string, Pool>;
}

export interface ClusterContext extends ControllerParts, ReconcileContext {
  pipeline: Step[];
  configRollouts: ConfigRollouts;
}
