import {
  OPEN_EGRESS_POLICY,
  SYNCED_LABELS,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1NetworkPolicySpec } from '@kubernetes/client-node';
import { podsMetadata } from '../../../distributions/common/namespace';
import type { ClusterPlan } from '../../../distributions/Distribution';
import { Kinds, type Manifest, manifest } from '../../../kube/objects';
import { COMPONENT_LABEL, SERVER_PORT } from '../../../model/names';
import {
  configured,
  DEFAULT_POLICY,
  dnsRules,
  outsideRules,
  peerOf,
  type Rule,
} from './networkPolicies';

const OWN_PODS: Rule = { peers: [{ podSelector: {} }] };

function without(key: string): V1NetworkPolicySpec['podSelector'] {
  return { matchExpressions: [{ key, operator: 'DoesNotExist' }] };
}

function ingress(rules: Rule[]): object {
  return {
    policyTypes: ['Ingress'],
    ingress: rules.map(({ peers, ports }) => ({ from: peers, ports })),
  };
}

/**
 * The policies for a cluster's pods on shared nodes. Policies only add to each other, so the open ones leave out
 * the pods that the cluster's own policies select. The syncer labels those pods, and writes their policies.
 */
export function podPolicies(
  plan: ClusterPlan,
  hostRanges: string[],
  dnsAddresses?: string[],
): Manifest[] {
  const { gateway, networkPolicies: config } = plan.host;
  if (!config.enabled) {
    return [];
  }
  const policy = (name: string, spec: object): Manifest =>
    manifest(Kinds.NetworkPolicy, podsMetadata(plan, name), { spec });
  const servers = [
    peerOf({
      namespace: plan.namespace,
      podLabels: { [COMPONENT_LABEL]: 'server' },
    }),
  ];
  const gateways = gateway
    ? config.gateway ?? [{ namespace: gateway.namespace }]
    : [];
  const egress: Rule[] = [
    OWN_PODS,
    { peers: servers, ports: [{ protocol: 'TCP', port: SERVER_PORT }] },
    ...dnsRules(plan, dnsAddresses),
    ...outsideRules(plan, hostRanges),
  ];
  return [
    policy(DEFAULT_POLICY, {
      podSelector: {},
      ...ingress([{ peers: servers }, ...gateways.map(configured)]),
      policyTypes: ['Ingress', 'Egress'],
    }),
    policy('open-ingress', {
      podSelector: without(SYNCED_LABELS.ingressIsolated),
      ...ingress([OWN_PODS]),
    }),
    policy(OPEN_EGRESS_POLICY, {
      podSelector: without(SYNCED_LABELS.egressIsolated),
      policyTypes: ['Egress'],
      egress: egress.map(({ peers, ports }) => ({ to: peers, ports })),
    }),
  ];
}
