import type { AddonStatus } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { wantedAddons } from '../../../model/addonCatalog';
import { readRecords } from './addonRecords';
import { addonStatus, ClusterAddons, notRunningCheckMs } from './ClusterAddons';
import {
  DONE,
  outputOf,
  Step,
  StepContext,
  StepResult,
  waiting,
} from '../../../engine/Step';

const BUSY_RECHECK_MS = 1_000;
// What an add-on needs from another, such as a webhook, may take a few tries to answer.
const FAILURE_PATIENCE_MS = 90_000;

/** Each starts as soon as those that it must follow have settled, so independent ones run side by side. */
async function reconcileAll(context: StepContext): Promise<AddonStatus[]> {
  const records = await readRecords(outputOf(context, 'tenant'));
  const addons = new ClusterAddons(context, records);
  const ensured = new Map<string, Promise<AddonStatus>>();
  const { name: cluster, spec } = context.plan;
  // Unlike the plan's, these know the API's address.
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
        FAILURE_PATIENCE_MS,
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

export const addonsStep: Step = {
  condition: 'AddonsReady',
  async run(context) {
    const { plan, record, details } = context;
    if (plan.addons.length === 0 && !record.addons) {
      return DONE;
    }
    const statuses = await reconcileAll(context);
    record.addons = statuses.length > 0 ? statuses : undefined;
    const behind = statuses.find(({ running }) => !running);
    details.set(
      'AddonsRunning',
      behind
        ? {
            reason: 'NotRunning',
            message:
              `The add-on ${behind.name} does not run yet. ${behind.message}`.trim(),
          }
        : undefined,
    );
    return summarize(statuses, context);
  },
};
