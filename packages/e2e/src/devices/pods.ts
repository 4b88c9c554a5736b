import { eventually, workloadImage, type Kubectl } from '../harness';

/** Runs a pod with the label `run=<name>` on one node, and returns once it is ready. */
export async function runPod(
  kubectl: Kubectl,
  name: string,
  nodeName: string,
  script: string,
): Promise<void> {
  const overrides = JSON.stringify({
    spec: { nodeName, terminationGracePeriodSeconds: 1 },
  });
  await kubectl([
    ...['run', name, `--image=${workloadImage}`, `--overrides=${overrides}`],
    ...['--', 'sh', '-c', script],
  ]);
  // After its server has restarted a few times, a kubelet waits up to a minute before it watches again.
  await eventually(
    () =>
      kubectl([
        'wait',
        `pod/${name}`,
        '--for=condition=Ready',
        '--timeout=30s',
      ]),
    { timeoutMs: 180_000 },
  );
}

/** A pod and a Service of this name, whose page is `hello from <name>`. */
export async function serveFrom(
  kubectl: Kubectl,
  name: string,
  nodeName: string,
): Promise<void> {
  const script = `mkdir /www && echo hello from ${name} > /www/index.html && exec httpd -f -p 8080 -h /www`;
  await runPod(kubectl, name, nodeName, script);
  await kubectl(['expose', `pod/${name}`, '--port=80', '--target-port=8080']);
}

async function describeNetwork(kubectl: Kubectl): Promise<string> {
  const answers = await Promise.all(
    [
      ['get', 'pods,endpointslices', '--all-namespaces'],
      ...['kube-proxy', 'kube-dns'].map(app => [
        'logs',
        '--namespace=kube-system',
        `--selector=k8s-app=${app}`,
      ]),
    ].map(args => kubectl(args, { timeoutMs: 10_000 }).catch(String)),
  );
  return answers.join('\n');
}

/** Has a new pod fetch a Service's page by name, and reads it from that pod's log. */
export async function fetchFrom(
  kubectl: Kubectl,
  name: string,
  nodeName: string,
  service: string,
): Promise<string> {
  const script = `until timeout 2 wget -qO- http://${service} 2>/dev/null; do sleep 0.5; done; exec sleep 3600`;
  await runPod(kubectl, name, nodeName, script);
  return eventually(
    async () => {
      const page = await kubectl(['logs', name]);
      if (!page) {
        throw new Error(`Pod ${name} has not reached ${service}`);
      }
      return page.trim();
    },
    // After an outage kube-proxy backs off as a kubelet does, and only then can CoreDNS, which does too, find the API.
    { timeoutMs: 240_000 },
  ).catch(async error => {
    throw new Error(`${error.message}\n${await describeNetwork(kubectl)}`);
  });
}
