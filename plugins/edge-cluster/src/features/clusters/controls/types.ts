import type {
  Cluster,
  Options,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

export interface ControlProps {
  /** The cluster as it was when the dialog opened, so that a refresh does not disturb the form. */
  cluster: Cluster;
  /** Starts the dialog over from this copy of the cluster. */
  onReload(present: Cluster): void;
  onClose(): void;
}

export interface OptionsControlProps extends ControlProps {
  options: Options;
}
