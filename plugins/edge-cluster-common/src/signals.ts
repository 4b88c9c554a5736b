/** Signals on this channel say that some cluster came, went or changed. @internal */
export const FLEET_SIGNAL_CHANNEL = 'edge-cluster:fleet';

/** The channel that tells of one cluster. @internal */
export function clusterSignalChannel(name: string): string {
  return `edge-cluster:cluster:${name}`;
}

/**
 * What to read again. Every signed-in user can receive it, so it holds no cluster data.
 * The parts inside a cluster are watched for a minute after someone has read them.
 * @internal
 */
export type ClusterSignal = {
  part: 'cluster' | 'nodes' | 'pods' | 'services' | 'events' | 'urls';
};
