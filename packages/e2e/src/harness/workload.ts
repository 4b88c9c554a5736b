import { workloadImage } from './env';
import { eventually } from './eventually';
import type { Kubectl } from './kubectl';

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
