import {
  type ClusterSpec,
  clusterSpecInputSchema,
  parseInput,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../config/readSettings';
import { distributionOf } from '../distributions/index';
import { planOf } from '../distributions/planOf';
import { type NotReady, stalled } from '../engine/results';
import { runSteps, type StepsRun } from '../engine/runSteps';
import { beginOperation } from '../features/backups';
import { expiryCondition, validateSpec } from '../features/clusters';
import {
  configureCluster,
  readOwnConfig,
  startedVersion,
} from '../features/controlplane';
import { assertClearOfHost } from '../hosts/knownRanges';
import { withAppliedConfig } from '../model/AppliedConfig';
import { originOf } from '../model/EdgeCluster';
import { DEFAULT_API_PORT } from '../model/names';
import { acceptedPart, assertMayBecome } from '../model/specChanges';
import { withDefaults } from '../model/specRules';
import { errorMessage } from '../util/errorMessage';
import type { ClusterContext } from './ControllerParts';
import { modeOf } from './pipeline';

/** Stores the spec's defaults and the parts of it that cannot be taken back, before anything is made from it. */
async function accept(
  { writer }: ClusterContext,
  spec: ClusterSpec,
  settings: Settings,
): Promise<void> {
  await writer.adoptSpec(spec);
  const { status } = writer.cluster;
  const { defaultApiPort } = originOf(writer.cluster) ?? {
    defaultApiPort: DEFAULT_API_PORT,
  };
  await writer.checkpoint({
    acceptedSpec: acceptedPart(spec),
    ...(!status?.acceptedSpec && {
      startedVersion: spec.version,
      defaultApiPort,
    }),
    podNetwork:
      status?.podNetwork ?? settings.profiles.get(spec.profile)?.podNetwork,
  });
}

/** Validates the cluster's spec, chooses the config to build it with, and runs the steps. */
export async function applySpec(
  context: ClusterContext,
): Promise<StepsRun | NotReady> {
  const { writer, host, objects } = context;
  const own = await readOwnConfig(writer.cluster, context.settings, objects);
  const { settings } = own;
  // The started version comes first, since it decides whether a spec may go back to an earlier version.
  const started = await startedVersion(writer.cluster, objects);
  if (started) {
    await writer.checkpoint({ startedVersion: started });
  }
  const { spec: input, status } = writer.cluster;
  // A running cluster is not stalled for a range that its host has come to use since.
  const hostRanges = status?.acceptedSpec ? [] : await host.addressRanges();
  let wanted: ClusterSpec;
  try {
    wanted = withDefaults(
      parseInput(clusterSpecInputSchema, input, 'cluster'),
      settings,
      host.config,
      status?.acceptedSpec,
    );
    assertMayBecome(wanted, status?.acceptedSpec ?? wanted, status);
    validateSpec(wanted, settings, host.config);
    assertClearOfHost(wanted, hostRanges);
  } catch (error) {
    return stalled('InvalidSpec', errorMessage(error));
  }
  await accept(context, wanted, settings);
  await beginOperation(context);

  const { spec, config, record, refusal, ...rest } = await configureCluster(
    context,
    wanted,
    own,
  );
  const { cluster } = writer;
  const run = await runSteps(context.pipeline, modeOf(cluster), {
    ...context,
    ...rest,
    settings,
    cluster,
    config,
    plan: planOf(
      cluster,
      spec,
      ...withAppliedConfig(config, settings, host.config),
    ),
    distribution: distributionOf(spec, config.distributions),
  });
  return {
    ...run,
    status: { ...run.status, appliedVersion: spec.version, config: record },
    conditions: {
      ConfigCurrent: refusal,
      ...expiryCondition(cluster),
      ...run.conditions,
    },
  };
}
