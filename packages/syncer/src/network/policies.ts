import {
  OPEN_EGRESS_POLICY,
  SYNCED_LABELS,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1NetworkPolicyPeer } from '@kubernetes/client-node';
import { reportingRefusal } from '../cluster/events.ts';
import { type Context, namespacesMatching } from '../Context.ts';
import {
  Kinds,
  type Labels,
  type Pod,
  type Policy,
  type PolicyRule,
} from '../kube/objects.ts';
import { selects } from '../kube/selects.ts';
import { WorkQueue } from '../kube/WorkQueue.ts';
import { hostSelector } from '../names.ts';
import { ensureTwin, follow, removeTwin, twinMetadata } from '../twins.ts';
import { isEveryone, openEgress } from './openRules.ts';

/** The labels that take a pod's twin out of the platform's open policies, so that the cluster's own decide. */
export function isolationLabels({ tenant }: Context, pod: Pod): Labels {
  const types = tenant.policies
    .list()
    .filter(
      ({ metadata, spec }) =>
        metadata.namespace === pod.metadata.namespace &&
        selects(spec.podSelector, pod),
    )
    .flatMap(({ spec }) => spec.policyTypes ?? []);
  return {
    ...(types.includes('Ingress') && {
      [SYNCED_LABELS.ingressIsolated]: 'true',
    }),
    ...(types.includes('Egress') && { [SYNCED_LABELS.egressIsolated]: 'true' }),
  };
}

function hostPolicy(context: Context, policy: Policy): Policy {
  const { config, host } = context;
  const { podSelector, policyTypes, ingress, egress } = policy.spec;
  const own = [policy.metadata.namespace ?? ''];
  const open: PolicyRule[] = config.isIsolated
    ? host.openEgress.get(OPEN_EGRESS_POLICY)?.spec.egress ?? []
    : [{}];
  const podPeers = (peers: V1NetworkPolicyPeer[] = []): V1NetworkPolicyPeer[] =>
    peers
      .filter(({ ipBlock }) => !ipBlock)
      .map(({ namespaceSelector, podSelector: selector }) => ({
        podSelector: hostSelector(
          namespaceSelector
            ? namespacesMatching(context, namespaceSelector)
            : own,
          selector,
        ),
      }));
  return {
    metadata: twinMetadata(context, policy),
    spec: {
      podSelector: hostSelector(own, podSelector),
      policyTypes,
      // Only the cluster's own pods can call a pod, so an address range opens nothing.
      ingress: ingress?.flatMap(({ from: peers, ports }): PolicyRule[] => {
        if (isEveryone(peers)) {
          // Where the platform has no policies, none lets the gateway in but this one.
          return [
            {
              from: config.isIsolated ? [{ podSelector: {} }] : undefined,
              ports,
            },
          ];
        }
        const from = podPeers(peers);
        return from.length > 0 ? [{ from, ports }] : [];
      }),
      egress: egress?.flatMap(rule => {
        const to = podPeers(rule.to);
        return [
          ...(to.length > 0 ? [{ to, ports: rule.ports }] : []),
          ...openEgress(rule, open),
        ];
      }),
    },
  };
}

/** Keeps a twin of each of the cluster's NetworkPolicies. Resolves once each has been tried. */
export function syncPolicies(context: Context): Promise<void> {
  const { tenant, host } = context;
  const queue = new WorkQueue('NetworkPolicy', async key => {
    const policy = tenant.policies.get(key);
    if (!policy) {
      await removeTwin(host.policies, key);
      return;
    }
    const write = ensureTwin(host.policies, hostPolicy(context, policy));
    await reportingRefusal(
      context,
      Kinds.NetworkPolicy,
      policy,
      'NotSynced',
      write,
    );
  });
  const addAll = (): void =>
    tenant.policies.entries().forEach(([key]) => queue.add(key));
  tenant.namespaces.onChange(addAll);
  host.openEgress.onChange(addAll);
  return follow(queue, tenant.policies, host.policies);
}
