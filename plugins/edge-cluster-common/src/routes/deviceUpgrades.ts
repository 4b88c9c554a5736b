import {
  deviceUpgradeSchema,
  upgradeAnswerSchema,
} from '../schemas/deviceUpgrades';
import { type Routes, writeFlags } from './Route';

/** @internal */
export const DEVICE_UPGRADE_ROUTES = {
  upgradeNode: {
    method: 'post',
    path: '/clusters/:name/nodes/:node/upgrade',
    summary: "Upgrade a device to the cluster's version.",
    flags: writeFlags.pick({ dryRun: true }),
    accepted: {
      flag: 'pending',
      description: 'The upgrade is waiting or under way.',
    },
    answer: upgradeAnswerSchema,
  },
  getNodeUpgrade: {
    method: 'get',
    path: '/clusters/:name/nodes/:node/upgrade',
    summary: "Read a device's last upgrade, even while its cluster is away.",
    answer: deviceUpgradeSchema,
  },
  cancelNodeUpgrade: {
    method: 'delete',
    path: '/clusters/:name/nodes/:node/upgrade',
    summary: 'Cancel an upgrade that the device has not begun to install.',
    answer: deviceUpgradeSchema,
  },
} as const satisfies Routes;
