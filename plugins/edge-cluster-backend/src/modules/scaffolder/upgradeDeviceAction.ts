import {
  hasUpgradeEnded,
  nodeNameSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { ActionRun } from './ActionRun';
import { type Action, defineAction, toOutput } from './defineAction';
import { dryRunOutput } from './dryRun';
import { name as clusterName, timeout, wait as waitField } from './schemas';
import { CACHE_LAG_MS } from './waiting/pollCluster';
import { expectCluster } from './waiting/waitUntilSettled';

export const upgradeDeviceInputSchema = z.strictObject({
  name: clusterName,
  node: nodeNameSchema.describe("The device's name."),
  wait: waitField,
  timeout: timeout.default('30m'),
});

async function waitForUpgrade(
  run: ActionRun,
  node: string,
  id: string,
): Promise<void> {
  const mayBeMissingUntil = Date.now() + CACHE_LAG_MS;
  for (; ; await run.pause()) {
    const upgrade = await run.callIfFound(options =>
      run.api.getNodeUpgrade(run.name, node, options),
    );
    if (upgrade?.id !== id) {
      if (Date.now() >= mayBeMissingUntil) {
        throw new Error(`The upgrade of ${node} is no longer on record`);
      }
    } else if (upgrade.phase === 'Succeeded') {
      run.log(`Device ${node} runs ${upgrade.to}`);
      return;
    } else if (hasUpgradeEnded(upgrade)) {
      throw new Error(`Device ${node} was not upgraded: ${upgrade.message}`);
    } else {
      run.waitingOn(upgrade.message);
    }
  }
}

export const upgradeDeviceAction: Action = defineAction({
  id: 'edgeCluster:upgradeDevice',
  description:
    "Upgrades a device to its cluster's version, and waits for the outcome. A device that is offline is upgraded when it returns, even after the step has timed out.",
  input: upgradeDeviceInputSchema,
  async perform(run, { name, node, wait }) {
    if (run.ctx.isDryRun) {
      const cluster = await run.findCluster();
      if (cluster) {
        await run.call(options =>
          run.api.upgradeNode(name, node, { ...options, dryRun: true }),
        );
      }
      return dryRunOutput(run, `upgrade the device ${node} of`, cluster);
    }
    // A task that is rerun must not ask again for an upgrade that has failed meanwhile.
    const { id, output } = await run.ctx.checkpoint({
      key: `upgradeDevice.${name}.${node}`,
      fn: async () => {
        const cluster = await expectCluster(run);
        const { upgrade } = await run.call(options =>
          run.api.upgradeNode(name, node, options),
        );
        return { output: toOutput(cluster), id: upgrade?.id ?? '' };
      },
    });
    run.log(
      id
        ? `Requested the upgrade of device ${node} of cluster ${name}`
        : `Device ${node} already runs the version of cluster ${name}`,
    );
    if (id && wait) {
      await waitForUpgrade(run, node, id);
    }
    return output;
  },
});
