import type { Host } from '../../../hosts/Host';
import { type Listener, servesDomain } from '../../../kube/gateways';
import { hasCondition, Kinds, type Stored } from '../../../kube/objects';
import { selects } from '../../../kube/scheduling';
import { pass, type Verdict, warn } from './Check';
import { missingForGateway } from './rights';
import { samplePodNamespace } from './sharedNodes';

type Gateway = Stored<{
  spec: { listeners: Listener[] };
  status?: { conditions?: Array<{ type: string; status: string }> };
}>;

function admitsClusters({ allowedRoutes }: Listener): boolean {
  const { from, selector } = allowedRoutes?.namespaces ?? {};
  const { name, labels } = samplePodNamespace().metadata;
  if (from !== 'Selector' || !selector) {
    return from === 'All';
  }
  // A label selector has the rules of a pod's node selector and affinity.
  const { matchLabels: nodeSelector, matchExpressions = [] } = selector;
  const nodeAffinity = {
    requiredDuringSchedulingIgnoredDuringExecution: {
      nodeSelectorTerms: [{ matchExpressions }],
    },
  };
  return selects(
    { nodeSelector, affinity: { nodeAffinity } },
    { ...labels, 'kubernetes.io/metadata.name': name },
  );
}

/** Undefined for a host without a gateway. It never fails, since clusters work without URLs. */
export async function checkGateway(host: Host): Promise<Verdict | undefined> {
  const { gateway } = host.config;
  if (!gateway) {
    return undefined;
  }
  const { name, namespace, domain } = gateway;
  const lacking = await missingForGateway(host);
  if (lacking.length > 0) {
    return warn(
      `The backend's account may not ${lacking.join(
        ', ',
      )}, so it shows no URLs. Apply deploy/rbac.yaml to the host.`,
    );
  }
  const found = await host.client.get<Gateway>(Kinds.Gateway, gateway);
  const subject = `The Gateway ${namespace}/${name}`;
  if (!found) {
    return warn(
      `${subject} does not exist, so no Ingress gets a URL. Install the Gateway API and create it, or change the host's gateway.`,
    );
  }
  const listeners = found.spec.listeners.filter(listener =>
    servesDomain(listener, domain),
  );
  if (listeners.length === 0) {
    return warn(
      `${subject} has no HTTP or HTTPS listener for *.${domain}. Add one, or change gateway.domain.`,
    );
  }
  if (!listeners.some(admitsClusters)) {
    return warn(
      `${subject} admits no routes from clusters' namespaces. Let its listener's allowedRoutes select the namespaces labelled app.kubernetes.io/managed-by=edge-cluster.`,
    );
  }
  return hasCondition(found, 'Programmed')
    ? pass(`${subject} serves clusters' Ingresses under ${domain}.`)
    : warn(
        `${subject} is not programmed. Read its status, and see that the controller of its class runs.`,
      );
}
