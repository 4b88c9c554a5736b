import type { Connection } from '../common/http.ts';
import { apply } from '../common/kubernetes.ts';

const name = 'kube-dns';
const ports = ['UDP', 'TCP'].map(protocol => ({
  name: protocol.toLowerCase(),
  protocol,
  port: 53,
}));

/** The host's CoreDNS runs on its node. This Service leads there, under the usual name. */
export async function createDnsService(
  api: Connection,
  nodeAddress: string,
): Promise<void> {
  await apply(api, `/api/v1/namespaces/kube-system/services/${name}`, {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name, labels: { 'k8s-app': name } },
    spec: { ports },
  });
  await apply(
    api,
    `/apis/discovery.k8s.io/v1/namespaces/kube-system/endpointslices/${name}`,
    {
      apiVersion: 'discovery.k8s.io/v1',
      kind: 'EndpointSlice',
      metadata: { name, labels: { 'kubernetes.io/service-name': name } },
      addressType: 'IPv4',
      endpoints: [{ addresses: [nodeAddress] }],
      ports,
    },
  );
}
