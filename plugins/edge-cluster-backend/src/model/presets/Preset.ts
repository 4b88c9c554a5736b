import type { DistributionName } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { HelmSource } from '../../config/addonSchema';
import type { HostPort } from '../../util/addresses';

/** The cluster that a ready-made add-on is for. */
export interface PresetTarget {
  clusterName: string;
  distribution: DistributionName;
  podCidr: string;
  /** The address of its API that nodes are sent to, once it has one. */
  api?: HostPort;
}

/** What a ready-made add-on installs: a chart, or objects. The catalog entry's own settings override these. */
export interface Preset {
  description: string;
  namespace: string;
  helm?: HelmSource;
  values?: Record<string, unknown>;
  /** The dotted paths of the values that a cluster may set. */
  openValues?: string[];
  /** A Secret with a generated `password` for the chart, made unless the value at the dotted path `namedBy` names another. */
  passwordSecret?: { name: string; namedBy: string };
  /** Whole objects, each with `apiVersion`, `kind` and `metadata`. */
  objects?: Array<Record<string, unknown>>;
  /** Whether a cluster that has it must run with an external cloud provider. */
  externalCloudProvider?: boolean;
}
