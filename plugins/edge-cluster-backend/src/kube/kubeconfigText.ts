import { ScalarTag, stringify } from 'yaml';

export interface KubeconfigParts {
  server: string;
  /** The CA as PEM text, or the path of a file that holds it. */
  ca: { pem: string } | { file: string };
  /** Credentials, by their names in a kubeconfig. */
  user: Record<string, string | object>;
  clusterName?: string;
  /** Names the user and the context. */
  contextName?: string;
  /** The context's default namespace. */
  namespace?: string;
}

// Kubernetes also reads such text as 0o17 and 0X1F as a number.
const GO_NUMBER: ScalarTag = {
  tag: 'tag:yaml.org,2002:int',
  default: true,
  test: /^(?=[-+\d])[-+]?_*(0_*[xob][\da-f_]+|[\d_]*(\.[\d_]*)?(e[-+\d_]+)?)$/i,
  resolve: text => text,
};

/** Serialises a value as Kubernetes reads it: in YAML 1.1, where `on` and `no` need quotes. */
export function kubeYaml(value: unknown): string {
  return stringify(value, {
    version: '1.1',
    compat: [GO_NUMBER],
    lineWidth: 0,
    aliasDuplicateObjects: false,
  });
}

export function kubeconfigText({
  server,
  ca,
  user,
  clusterName = 'default',
  contextName = 'default',
  namespace,
}: KubeconfigParts): string {
  const trust =
    'pem' in ca
      ? { 'certificate-authority-data': Buffer.from(ca.pem).toString('base64') }
      : { 'certificate-authority': ca.file };
  return kubeYaml({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: clusterName, cluster: { server, ...trust } }],
    users: [{ name: contextName, user }],
    contexts: [
      {
        name: contextName,
        context: { cluster: clusterName, user: contextName, namespace },
      },
    ],
    'current-context': contextName,
  });
}
