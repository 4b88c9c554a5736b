import type { V1Pod } from '@kubernetes/client-node';
import { run } from '../harness/run';
import { processesOf } from '../support/podProcesses';

// A policy drops packets, so silence is its only answer. Any other failure is the test's own.
const SCRIPT = `
const [host, port] = process.argv.slice(1);
const end = word => { console.log(word); process.exit(); };
require('net').connect({ host, port, timeout: 3000 })
  .on('connect', () => end('open'))
  .on('timeout', () => end('dropped'));`;

/** Whether a TCP connection from one sandbox pod's network reaches a port on which another pod, or an address of the sandbox, listens. */
export async function connects(
  from: V1Pod,
  to: V1Pod | string,
  port: number,
): Promise<boolean> {
  const address = typeof to === 'string' ? to : String(to.status?.podIP);
  const answer = await run('nsenter', [
    ...[`--target=${processesOf(from)[0]}`, '--net'],
    ...[process.execPath, '-e', SCRIPT, address, `${port}`],
  ]);
  return answer.trim() === 'open';
}
