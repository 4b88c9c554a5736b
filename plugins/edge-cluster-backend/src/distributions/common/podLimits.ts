import type { ClusterPlan } from '../Distribution';

type Amounts = Record<string, string>;

const ROUTES = 'count/httproutes.gateway.networking.k8s.io';

const QUOTA: Amounts = {
  pods: '120',
  // This one also counts the pods that have finished.
  'count/pods': '250',
  'requests.cpu': '4',
  'requests.memory': '8Gi',
  'requests.ephemeral-storage': '20Gi',
  // These two hold that many pods with the default limits.
  'limits.memory': '64Gi',
  'limits.ephemeral-storage': '128Gi',
  persistentvolumeclaims: '20',
  'requests.storage': '100Gi',
  services: '100',
  'services.loadbalancers': '0',
  'services.nodeports': '0',
  // The syncer makes one for each pod, besides those that pods use.
  secrets: '400',
  configmaps: '150',
  'count/networkpolicies.networking.k8s.io': '100',
};

// Without a default request, Kubernetes would request the whole default limit.
const REQUESTS = { cpu: '10m', memory: '32Mi', 'ephemeral-storage': '0' };
const LIMITS = { cpu: '2', memory: '512Mi', 'ephemeral-storage': '1Gi' };

/** What a cluster's pods may take of shared nodes, together and by default. The profile's entries win. */
export function podLimits({
  profile: { sharedNodes },
  host: { gateway },
}: ClusterPlan): Record<
  'quota' | 'defaultRequests' | 'defaultLimits',
  Amounts
> {
  return {
    // The change that a new gateway brings also makes the host count a kind that it has only just got.
    quota: { ...QUOTA, [ROUTES]: gateway ? '30' : '0', ...sharedNodes?.quota },
    defaultRequests: { ...REQUESTS, ...sharedNodes?.defaultRequests },
    defaultLimits: { ...LIMITS, ...sharedNodes?.defaultLimits },
  };
}
