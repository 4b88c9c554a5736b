import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ReconcileContext } from '../../../engine/ReconcileContext';
import type { StepContext } from '../../../engine/Step';
import { currentConfig } from '../../../model/AppliedConfig';
import { heldVersion } from '../../../model/backupRules';
import { chooseConfig, type ConfigChoice } from './chooseConfig';
import { ConfigRollouts } from './ConfigRollouts';
import type { OwnConfig } from './ownConfig';

export interface Configured
  extends ConfigChoice,
    Pick<StepContext, 'previousConfig' | 'holdsRestarts'> {
  /** The wanted spec, at its former version while an upgrade waits for a backup. */
  spec: ClusterSpec;
}

/** Decides which version and which of the platform team's config this reconcile builds the cluster with. */
export async function configureCluster(
  {
    host,
    writer,
    configRollouts,
  }: ReconcileContext & { configRollouts: ConfigRollouts },
  wanted: ClusterSpec,
  { settings, applied, previous }: OwnConfig,
): Promise<Configured> {
  const { cluster } = writer;
  const { status, metadata } = cluster;
  // A held version may have left the offer, so its images come from the cluster's stored config.
  const held = applied &&
    applied.version === heldVersion(cluster, settings) && {
      version: applied.version,
      distributions: applied.distributions,
    };
  const current = { ...currentConfig(wanted, settings, host.config), ...held };
  const choice = await chooseConfig({
    cluster,
    current,
    applied,
    rollouts: configRollouts,
    checkpoint: config => writer.checkpoint({ config }),
  });
  const { version, release } = choice.config;
  return {
    ...choice,
    spec: { ...wanted, version: current.version },
    previousConfig: [applied, previous].find(
      each =>
        each?.version === status?.startedVersion && each?.version !== version,
    ),
    holdsRestarts:
      release !== current.release &&
      status?.readyGeneration === metadata.generation,
  };
}
