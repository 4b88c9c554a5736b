import { inCache } from '@edge-cluster/dev';
import {
  type Device,
  devicesNamespace,
  nodeJsImage,
} from '@edge-cluster/sandbox';
import { globSync } from 'node:fs';
import { join } from 'node:path';
import {
  env,
  eventually,
  type Kubectl,
  kubectlWith,
  writeTempFile,
} from '../harness';
import { run } from '../harness/run';
import {
  createCertificateAuthority,
  issueCertificate,
} from '../support/backendInternals';
import { withPortForward } from '../support/portForward';
import { runPod } from './pods';

/** The host's pod that is a device or a worker. */
export interface NodePod {
  name: string;
  namespace: string;
}

export function podOfDevice({ name }: Device): NodePod {
  return { name, namespace: devicesNamespace };
}

/** Runs a pod whose log, whose file /www/index.html and whose page all say `hello from <name>`. */
export function runGreeter(
  kubectl: Kubectl,
  name: string,
  nodeName: string,
): Promise<void> {
  const script = `mkdir /www && echo hello from ${name} | tee /www/index.html && exec httpd -f -p 8080 -h /www`;
  return runPod(kubectl, name, nodeName, script);
}

/** Asserts, with no waiting, that logs, exec and port-forward each reach a pod of {@link runGreeter}. */
export async function expectStreams(
  kubeconfig: string,
  pod: string,
): Promise<void> {
  const kubectl = kubectlWith(kubeconfig);
  const greeting = `hello from ${pod}\n`;
  expect(await kubectl(['logs', pod])).toBe(greeting);
  expect(await kubectl(['exec', pod, '--', 'cat', '/www/index.html'])).toBe(
    greeting,
  );
  const page = await withPortForward(
    writeTempFile('kubeconfig', kubeconfig),
    { namespace: 'default', pod, port: 8080 },
    async port => {
      const signal = AbortSignal.timeout(30_000);
      return (await fetch(`http://127.0.0.1:${port}`, { signal })).text();
    },
  );
  expect(page).toBe(greeting);
}

// It closes each connection, so that each call is routed anew.
const EXTENSION = `const { NAME, CERT, KEY } = process.env;
require('https').createServer({ cert: CERT, key: KEY }, async (request, response) => {
  const text = await require('stream/consumers').text(request);
  const answer = text
    ? { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview',
        response: { uid: JSON.parse(text).request.uid, allowed: false, status: { message: 'refused by ' + NAME } } }
    : { apiVersion: 'v1', kind: 'APIResourceList', groupVersion: NAME + '.example.com/v1', resources: [] };
  response.statusCode = text || request.url.includes(NAME) ? 200 : 404;
  response.setHeader('Content-Type', 'application/json').setHeader('Connection', 'close').end(JSON.stringify(answer));
}).listen(8443);`;

/** The sandbox has no registry, and no image that a node carries can serve HTTPS. */
async function importNodeJs({ name, namespace }: NodePod): Promise<void> {
  const [archive] = globSync(inCache('images/nodejs_*.tar'));
  await run('sh', [
    ...['-c', '"$@" < "$0"', archive, join(env.binDir, 'kubectl')],
    ...[`--kubeconfig=${env.hosts.default}`, `--namespace=${namespace}`],
    ...['exec', '--stdin', name, '--'],
    ...['ctr', '--namespace=k8s.io', 'images', 'import', '-'],
  ]);
}

/**
 * Runs a pod on the node behind a Service of this name, as a webhook that refuses the ConfigMaps labelled `webhook=<name>`.
 * With `isAlsoApi`, it is also the aggregated API `<name>.example.com/v1`. Returns once the webhook has answered.
 */
export async function runWebhook(
  kubectl: Kubectl,
  name: string,
  node: NodePod,
  { isAlsoApi = false } = {},
): Promise<void> {
  await importNodeJs(node);
  const ca = await createCertificateAuthority(name);
  const hosts = [`${name}.default.svc`];
  const { cert, key } = await issueCertificate({ ca, commonName: name, hosts });
  const group = `${name}.example.com`;
  const target = {
    service: { name, namespace: 'default' },
    caBundle: btoa(ca.cert),
  };
  const container = {
    name,
    image: nodeJsImage,
    command: ['node', '--eval', EXTENSION],
    env: Object.entries({ NAME: name, CERT: cert, KEY: key }).map(
      ([variable, value]) => ({ name: variable, value }),
    ),
  };
  const webhook = {
    name: group,
    clientConfig: target,
    objectSelector: { matchLabels: { webhook: name } },
    rules: [
      {
        apiGroups: [''],
        apiVersions: ['v1'],
        resources: ['configmaps'],
        operations: ['CREATE'],
      },
    ],
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
  };
  const api = {
    apiVersion: 'apiregistration.k8s.io/v1',
    kind: 'APIService',
    metadata: { name: `v1.${group}` },
    spec: {
      ...target,
      group,
      version: 'v1',
      groupPriorityMinimum: 100,
      versionPriority: 100,
    },
  };
  const items = [
    {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name, labels: { run: name } },
      spec: {
        nodeName: node.name,
        terminationGracePeriodSeconds: 1,
        containers: [container],
      },
    },
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name },
      spec: {
        selector: { run: name },
        ports: [{ port: 443, targetPort: 8443 }],
      },
    },
    {
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingWebhookConfiguration',
      metadata: { name },
      webhooks: [webhook],
    },
    ...(isAlsoApi ? [api] : []),
  ];
  await kubectl(['apply', '--filename=-'], {
    input: { apiVersion: 'v1', kind: 'List', items },
  });
  await eventually(() => expectWebhook(kubectl, name, 1));
}

/** Asserts, with no waiting, that a webhook of {@link runWebhook} answers each of several calls. */
export async function expectWebhook(
  kubectl: Kubectl,
  name: string,
  calls = 10,
): Promise<void> {
  const items = Array.from({ length: calls }, (_, index) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `call-${index}`, labels: { webhook: name } },
  }));
  const output = await kubectl(
    ['create', '--dry-run=server', '--validate=false', '--filename=-'],
    { input: { apiVersion: 'v1', kind: 'List', items } },
  ).catch(String);
  expect(output.trim().split('\n')).toEqual(
    items.map(() => expect.stringContaining(`refused by ${name}`)),
  );
}
