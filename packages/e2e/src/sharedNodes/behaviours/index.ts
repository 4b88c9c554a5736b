import { claims } from './claims';
import { configuration } from './configuration';
import { networkPolicies } from './networkPolicies';
import { nodes } from './nodes';
import { services } from './services';
import { streams } from './streams';
import { tokens } from './tokens';
import { workloads } from './workloads';

export { startCommonPods } from './commonPods';

/** Those that wait longest come first. */
export const behaviours = [
  ...claims,
  ...workloads,
  ...tokens,
  ...networkPolicies,
  ...configuration,
  ...nodes,
  ...services,
  ...streams,
];
