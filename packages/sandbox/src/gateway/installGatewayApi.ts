import { fetchText } from '../common/http.ts';
import { apply, readKubeconfig } from '../common/kubernetes.ts';
import { waitFor } from '../common/waitFor.ts';
import { gatewayGroup, httpRouteSpec } from './httpRouteSpec.ts';

const anyFields = {
  type: 'object',
  'x-kubernetes-preserve-unknown-fields': true,
};

interface Resource {
  kind: string;
  plural: string;
  scope?: 'Cluster';
  spec?: object;
  /** The first is the one that is stored. */
  versions?: string[];
}

const resources: Resource[] = [
  { kind: 'GatewayClass', plural: 'gatewayclasses', scope: 'Cluster' },
  { kind: 'Gateway', plural: 'gateways' },
  { kind: 'HTTPRoute', plural: 'httproutes', spec: httpRouteSpec },
  // Traefik serves no route until it has listed these too.
  { kind: 'GRPCRoute', plural: 'grpcroutes' },
  { kind: 'TLSRoute', plural: 'tlsroutes' },
  { kind: 'BackendTLSPolicy', plural: 'backendtlspolicies' },
  {
    kind: 'ReferenceGrant',
    plural: 'referencegrants',
    versions: ['v1', 'v1beta1'],
  },
];

function definitionOf({
  kind,
  plural,
  scope,
  spec = anyFields,
  versions = ['v1'],
}: Resource): object {
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {
      name: `${plural}.${gatewayGroup}`,
      // The API server wants this annotation for every group under k8s.io.
      annotations: {
        'api-approved.kubernetes.io': 'unapproved, a subset for tests',
      },
    },
    spec: {
      group: gatewayGroup,
      scope: scope ?? 'Namespaced',
      names: { kind, plural },
      versions: versions.map((name, index) => ({
        name,
        served: true,
        storage: index === 0,
        subresources: { status: {} },
        schema: {
          openAPIV3Schema: {
            type: 'object',
            required: ['spec'],
            properties: { spec, status: anyFields },
          },
        },
      })),
    },
  };
}

/** Gives a sandbox host or a bare host a subset of the Gateway API's CRDs, and resolves once it serves them. */
export async function installGatewayApi(kubeconfig: string): Promise<void> {
  const api = readKubeconfig(kubeconfig);
  await Promise.all(
    resources.map(async resource => {
      const { plural } = resource;
      await apply(
        api,
        `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${plural}.${gatewayGroup}`,
        definitionOf(resource),
      );
      const path = `/apis/${gatewayGroup}/v1/${plural}`;
      await waitFor(`the API for ${plural}`, async () =>
        Boolean(await fetchText(api, { path })),
      );
    }),
  );
}
