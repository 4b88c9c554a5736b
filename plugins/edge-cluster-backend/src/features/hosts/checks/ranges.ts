import { assertClearOfHost } from '../../../hosts/knownRanges';
import { errorMessage } from '../../../util/errorMessage';
import { fail, pass, warn, type Candidate, type Verdict } from './Check';

const SET_RANGES = 'Put its pod and Service ranges in addressRanges.';

/** Whether a cluster's ranges are clear of the host's, and the host's can be closed to it. */
export async function checkRanges(
  { host, spec, facts }: Candidate,
  maxAgeMs: number,
): Promise<Verdict> {
  const [ranges, network] = await Promise.all([
    host.addressRanges(),
    host.network.get(maxAgeMs),
  ]);
  try {
    assertClearOfHost(spec, ranges);
  } catch (error) {
    const advice = 'Give each cluster other ranges in its network field.';
    return fail(`${errorMessage(error)}. ${advice}`);
  }
  if (!host.config.networkPolicies.enabled) {
    return warn(
      "Network policies are off, so clusters can call the host's pods, Services, nodes and API.",
    );
  }
  const hasPods = network.podAddresses.length > 0;
  if (ranges.length === 0 && !hasPods) {
    return fail(
      `The host shows none of its ranges, so they cannot be closed to clusters. ${SET_RANGES}`,
    );
  }
  const plugins = facts.pods?.flatMap(pod => pod.enforcesPolicies ?? []) ?? [];
  if (plugins.length > 0 && !plugins.includes(true)) {
    return warn(
      "The host's network plugin seems to ignore network policies, so clusters can call its pods, Services, nodes and API. Switch them on in the plugin, or add one that enforces them.",
    );
  }
  if (!network.apiEndpoints) {
    return warn(
      "The backend may not read the endpoints of the host's API, so clusters may be able to call it. Apply deploy/rbac.yaml to the host.",
    );
  }
  return hasPods || ranges.some(range => !network.serviceRanges.includes(range))
    ? pass(
        "A cluster's ranges are clear of the host's, which are closed to it.",
      )
    : warn(
        `The host shows no pod range, so that is closed to a cluster only once its first pod has an address. ${SET_RANGES}`,
      );
}
