import type { UrlReaderService } from '@backstage/backend-plugin-api';
import type { AddonStatus } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../../../config/readSettings';
import { waiting } from '../../../engine/results';
import { wantedAddons } from '../../../model/addonCatalog';
import { readRecords } from './addonRecords';
import {
  type AddonContext,
  addonStatus,
  ClusterAddons,
  notRunningCheckMs,
} from './ClusterAddons';
import { outputOf, Step, StepContext, StepResult } from '../../../engine/Step';
import { Host } from '../../../hosts/Host';
import { AddonRollouts } from './AddonRollouts';
import { AddonSources } from './AddonSources';

const BUSY_RECHECK_MS = 1_000;
// What an add-on needs from another, such as a webhook, may take a few tries to answer.
const FAILURE_STALL_MS = 90_000;

/** Each add-on starts as soon as its dependencies have settled, so independent add-ons run side by side. */
async function reconcileAll(context: AddonContext): Promise<AddonStatus[]> {
  const records = await readRecords(outputOf(context, 'tenant'));
  const addons = new ClusterAddons(context, records);
  const ensured = new Map<string, Promise<AddonStatus>>();
  const { name: cluster, spec } = context.plan;
  // The plan's add-ons were made before the API's address was known, so they are made again.
  for (const addon of wantedAddons(
    cluster,
    spec,
    context.settings,
    outputOf(context, 'api').advertised,
  )) {
    const dependencies = Promise.all(
      addon.dependsOn.map(name => ensured.get(name)),
    );
    ensured.set(
      addon.name,
      dependencies.then(statuses => {
        const missing = statuses.find(status => status?.phase !== 'Installed');
        return missing
          ? addons.pending(addon.name, missing)
          : addons.ensure(addon);
      }),
    );
  }
  const kept = new Set(ensured.keys());
  kept.forEach(name =>
    records.get(name)?.dependsOn.forEach(dependency => kept.add(dependency)),
  );
  const dropped = [...records.values()].filter(({ name }) => !kept.has(name));
  const removals = dropped.map(record => {
    const dependent = dropped.find(
      ({ name, dependsOn }) =>
        dependsOn.includes(record.name) && !record.dependsOn.includes(name),
    );
    return dependent
      ? addonStatus(
          record.name,
          'Removing',
          `Waiting for the add-on ${dependent.name} to go.`,
        )
      : addons.remove(record);
  });
  return (await Promise.all([...ensured.values(), ...removals])).flatMap(
    status => status ?? [],
  );
}

function summarize(statuses: AddonStatus[], context: StepContext): StepResult {
  const failed = statuses.find(({ phase }) => phase === 'Failed');
  const busy = statuses.find(({ phase }) =>
    ['Installing', 'Upgrading', 'Removing'].includes(phase),
  );
  const idleRecheckMs = statuses.some(({ message }) => message)
    ? notRunningCheckMs(context)
    : context.settings.addonCheckMs;
  const recheckInMs = busy ? BUSY_RECHECK_MS : idleRecheckMs;
  if (failed) {
    return {
      ...waiting(
        'AddonFailed',
        `The add-on ${failed.name} failed: ${failed.message}`,
        FAILURE_STALL_MS,
      ),
      recheckInMs,
    };
  }
  if (busy) {
    return {
      ...waiting(
        'AddonsChanging',
        `${busy.phase} the add-on ${busy.name}. ${busy.message}`.trim(),
      ),
      planned: true,
      recheckInMs,
    };
  }
  return { outcome: 'done', recheckInMs };
}

/** Installs, upgrades, repairs and removes the cluster's add-ons. Their sources and rollouts are shared by the host's clusters. */
export function createAddonsStep(
  host: Host,
  settings: Settings,
  reader: UrlReaderService,
): Step {
  const sources = new AddonSources(host, reader, settings.addonCheckMs);
  const rollouts = new AddonRollouts(host, settings.addonBatchSize);
  return {
    condition: 'AddonsReady',
    modes: ['Running'],
    // It does not need the workers, since an add-on may be the pod network that they wait for.
    needs: ['Bootstrapped'],
    appliesTo: ({ plan, status }) =>
      plan.addons.length > 0 || Boolean(status.addons),
    async run(context) {
      const statuses = await reconcileAll({ ...context, sources, rollouts });
      const behind = statuses.find(({ running }) => !running);
      const message =
        `The add-on ${behind?.name} does not run yet. ${behind?.message}`.trim();
      return {
        ...summarize(statuses, context),
        status: { addons: statuses.length > 0 ? statuses : undefined },
        conditions: {
          AddonsRunning: behind && { reason: 'NotRunning', message },
        },
      };
    },
  };
}
