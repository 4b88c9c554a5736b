import type { SyncerConfig } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type {
  V1HTTPIngressPath,
  V1IngressBackend,
} from '@kubernetes/client-node';
import type { Context } from '../Context.ts';
import { type Ingress, pick, type Route } from '../kube/objects.ts';
import { hashOf, hostName, readable } from '../names.ts';
import { twinMetadata } from '../twins.ts';

export const NO_GATEWAY =
  'The host has no gateway, so no Ingress gets a URL. Ask the platform team for one.';

/** The annotations by which ingress controllers are set up. */
const CONTROLLER_ANNOTATION =
  /ingress\.kubernetes\.io\/|haproxy\.org\/|nginx\.(org|com)\/|konghq\.com\/|pomerium\.io\//;
const GUARD =
  /auth|(white|allow|deny|black)-?list|source-range|cidrs|middlewares|plugins|snippet|polic(y|ies)/;

function controllerAnnotations({ metadata }: Ingress): string[] {
  return Object.keys(metadata.annotations ?? {}).filter(key =>
    CONTROLLER_ANNOTATION.test(key),
  );
}

/** Other controllers take patterns as paths. One that only ends in "anything" is a prefix. */
function pathMatch({ path = '', pathType }: V1HTTPIngressPath): {
  type: string;
  value: string;
} {
  const prefix = path.replace(/(\(\/\|\$\)|\/\?)?(\(\.\*\)|\.?\*)$/, '');
  return pathType === 'Exact'
    ? { type: 'Exact', value: path }
    : { type: 'PathPrefix', value: prefix || '/' };
}

export function ingressRefusals(ingress: Ingress): string[] {
  const paths = [...pathsByHost(ingress).values()].flat();
  return [
    // The gateway would serve to everyone what such an annotation is meant to guard.
    ...controllerAnnotations(ingress)
      .filter(key => GUARD.test(key))
      .map(
        key =>
          `metadata.annotations.${key}: the host's gateway cannot enforce it, and would let everyone in`,
      ),
    ...paths
      .filter(path => /[*?|()[\]^]/.test(pathMatch(path).value))
      .map(
        ({ path }) =>
          `spec.rules: the host's gateway matches no pattern, such as ${path}`,
      ),
    ...(paths.length === 0
      ? ['spec.rules: there is no path, and no defaultBackend']
      : []),
  ];
}

export function ingressWarnings(
  config: SyncerConfig,
  ingress: Ingress,
): string[] {
  return config.gateway
    ? controllerAnnotations(ingress).map(
        key => `metadata.annotations.${key}: the host's gateway ignores it`,
      )
    : [NO_GATEWAY];
}

/** Whether the cluster runs a controller of its own for this Ingress. */
export function hasOwnController(
  { tenant }: Context,
  { metadata, spec }: Ingress,
): boolean {
  const name =
    spec.ingressClassName ??
    metadata.annotations?.['kubernetes.io/ingress.class'];
  return Boolean(tenant.ingressClasses.get(name ?? ''));
}

/** The paths for each host that the rules name. The empty name stands for rules without one. */
function pathsByHost({ spec }: Ingress): Map<string, V1HTTPIngressPath[]> {
  const { rules = [{}], defaultBackend: backend } = spec;
  const fallback = backend ? [{ path: '/', pathType: 'Prefix', backend }] : [];
  const entries = [...Map.groupBy(rules, ({ host = '' }) => host)].map(
    ([host, own]): [string, V1HTTPIngressPath[]] => [
      host,
      [...own.flatMap(({ http }) => http?.paths ?? []), ...fallback],
    ],
  );
  return new Map(entries.filter(([, paths]) => paths.length > 0));
}

function backendRefs(
  { tenant }: Context,
  namespace: string | undefined,
  { service }: V1IngressBackend,
): object[] {
  const name = hostName({ namespace, name: service?.name ?? '' });
  const port =
    service?.port?.number ??
    tenant.services
      .get(name)
      ?.spec.ports?.find(each => each.name === service?.port?.name)?.port;
  // A rule without a backend answers with an error, as an ingress controller does.
  return port ? [{ name, port }] : [];
}

/** One HTTPRoute for each host of an Ingress. Its hostname ends in the cluster's id, whatever the rule asks for. */
export function hostRoutes(
  context: Context,
  gateway: NonNullable<SyncerConfig['gateway']>,
  ingress: Ingress,
): Route[] {
  const { namespace, name: source } = ingress.metadata;
  return [...pathsByHost(ingress)].map(([host, paths]) => {
    const id = BigInt(`0x${hashOf([namespace, source, host])}`).toString(36);
    const name = `${readable(source, 33)}-${id}-${context.config.clusterId}`;
    return {
      metadata: twinMetadata(context, ingress, { name }),
      spec: {
        parentRefs: [pick(gateway, ['name', 'namespace'])],
        hostnames: [`${name}.${gateway.domain}`],
        rules: paths.map(path => ({
          matches: [{ path: pathMatch(path) }],
          backendRefs: backendRefs(context, namespace, path.backend),
        })),
      },
    };
  });
}
