import { workloadImage } from './env';
import { eventually } from './eventually';
import type { Kubectl } from './kubectl';
import { uniqueName } from './names';

/** A Deployment and a Service named `web`. Its page and its log both hold `greeting`. */
export async function deployWeb(
  kubectl: Kubectl,
  greeting: string,
): Promise<void> {
  const script = `mkdir /tmp/www && echo ${greeting} | tee /tmp/www/index.html && exec httpd -f -p 8080 -h /tmp/www`;
  await kubectl([
    ...['create', 'deployment', 'web', `--image=${workloadImage}`],
    ...['--', 'sh', '-c', script],
  ]);
  await kubectl([
    'expose',
    'deployment/web',
    '--port=80',
    '--target-port=8080',
  ]);
  await kubectl(['rollout', 'status', 'deployment/web', '--timeout=170s']);
}

/** Fetches the page from a second pod, by the Service's DNS name. */
export async function fetchWebFromInside(kubectl: Kubectl): Promise<string> {
  await kubectl([
    ...['run', 'client', `--image=${workloadImage}`],
    ...['--', 'sleep', '3600'],
  ]);
  const wget = ['timeout', '3', 'wget', '-qO-', 'http://web'];
  return eventually(() => kubectl(['exec', 'client', '--', ...wget]), {
    timeoutMs: 180_000,
    intervalMs: 1_000,
  });
}

/** Asserts what Ready promises, with no waiting: DNS has a pod that is ready, and a new pod's only lookup succeeds. */
export async function expectDnsNow(kubectl: Kubectl): Promise<void> {
  expect(
    await kubectl([
      ...[
        'get',
        'endpointslices',
        '--namespace=kube-system',
        '--selector=kubernetes.io/service-name=kube-dns',
      ],
      '--output=jsonpath={..conditions.ready}',
    ]),
  ).toContain('true');
  const name = uniqueName('lookup');
  await kubectl([
    ...['run', name, `--image=${workloadImage}`, '--restart=Never'],
    ...['--', 'nslookup', '-type=a', 'kubernetes.default.svc.cluster.local.'],
  ]);
  const phase = await eventually(
    async () => {
      const now = await kubectl([
        'get',
        `pod/${name}`,
        '--output=jsonpath={.status.phase}',
      ]);
      expect(now).toMatch(/Succeeded|Failed/);
      return now;
    },
    { timeoutMs: 120_000 },
  );
  expect(phase).toBe('Succeeded');
  await kubectl(['delete', `pod/${name}`, '--wait=false']);
}

/** Makes a claim that names no class, and a pod that writes to it. Gives what the pod read back. */
export async function writeToClaim(
  kubectl: Kubectl,
  text: string,
): Promise<string> {
  const metadata = { name: 'writer' };
  const claim = {
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage: '1Mi' } },
  };
  const pod = {
    restartPolicy: 'Never',
    volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'writer' } }],
    containers: [
      {
        name: 'writer',
        image: workloadImage,
        command: ['sh', '-c', `echo -n ${text} >> /data/text; cat /data/text`],
        volumeMounts: [{ name: 'data', mountPath: '/data' }],
      },
    ],
  };
  const items = [
    { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata, spec: claim },
    { apiVersion: 'v1', kind: 'Pod', metadata, spec: pod },
  ];
  await kubectl(['apply', '--filename=-'], {
    input: { apiVersion: 'v1', kind: 'List', items },
  });
  await kubectl([
    'wait',
    'pod/writer',
    '--for=jsonpath={.status.phase}=Succeeded',
    '--timeout=170s',
  ]);
  const written = await kubectl(['logs', 'writer']);
  await kubectl(['delete', 'pod/writer']);
  return written;
}
