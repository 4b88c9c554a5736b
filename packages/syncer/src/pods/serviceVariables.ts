import type { V1Container, V1ServicePort } from '@kubernetes/client-node';
import type { Context } from '../Context.ts';
import type { Labels, Pod } from '../kube/objects.ts';

function variableName(name: string): string {
  return name.toUpperCase().replaceAll('-', '_');
}

/** The variables that a kubelet sets for one Service. */
function variablesOf(name: string, ip: string, ports: V1ServicePort[]): Labels {
  const prefix = variableName(name);
  const variables: Labels = { [`${prefix}_SERVICE_HOST`]: ip };
  for (const { name: portName, port, protocol = 'TCP' } of ports) {
    const scheme = protocol.toLowerCase();
    const url = `${scheme}://${ip}:${port}`;
    const link = `${prefix}_PORT_${port}_${protocol}`;
    variables[`${prefix}_SERVICE_PORT`] ??= String(port);
    variables[`${prefix}_PORT`] ??= url;
    Object.assign(
      variables,
      portName && {
        [`${prefix}_SERVICE_PORT_${variableName(portName)}`]: String(port),
      },
      {
        [link]: url,
        [`${link}_PROTO`]: scheme,
        [`${link}_PORT`]: String(port),
        [`${link}_ADDR`]: ip,
      },
    );
  }
  return variables;
}

function serviceVariables({ config, tenant, host }: Context, pod: Pod): Labels {
  const { api } = config;
  const links = tenant.services.entries().map(([key, { metadata, spec }]) => {
    const ip = host.services.get(key)?.spec.clusterIP;
    return (
      pod.spec.enableServiceLinks !== false &&
      metadata.namespace === pod.metadata.namespace &&
      ip &&
      ip !== 'None' &&
      variablesOf(metadata.name, ip, spec.ports ?? [])
    );
  });
  return Object.assign(
    // The host's kubelet sets variables for port 443 of the host's own API, unless they are set here.
    variablesOf('kubernetes', api.host, [{ port: 443 }]),
    variablesOf('kubernetes', api.host, [{ name: 'https', port: api.port }]),
    ...links,
  );
}

/** The names that a container gets from whole ConfigMaps and Secrets. */
async function importedNames(
  { tenant, tenantApi }: Context,
  { metadata: { namespace } }: Pod,
  { envFrom = [] }: V1Container,
): Promise<string[]> {
  const lists = envFrom.map(
    async ({ prefix = '', configMapRef, secretRef }) => {
      const { kind } = configMapRef ? tenant.configMaps : tenant.secrets;
      const name = (configMapRef ?? secretRef)?.name ?? '';
      const source = await tenantApi.get<{ data?: Labels }>(kind, {
        namespace,
        name,
      });
      return Object.keys(source?.data ?? {}).map(key => prefix + key);
    },
  );
  return (await Promise.all(lists)).flat();
}

/** The container, with the variables of the cluster's Services. As with a kubelet, its own variables win. */
export async function withServiceVariables<Container extends V1Container>(
  context: Context,
  pod: Pod,
  container: Container,
): Promise<Container> {
  const { env = [] } = container;
  const own = new Set([
    ...env.map(({ name }) => name),
    ...(await importedNames(context, pod, container)),
  ]);
  const added = Object.entries(serviceVariables(context, pod))
    .filter(([name]) => !own.has(name))
    .map(([name, value]) => ({ name, value }));
  return { ...container, env: [...added, ...env] };
}
