// The k3s stand-in: examines its configuration as k3s would and more strictly, then runs upstream Kubernetes.
import { runAgent } from './agent/runAgent.ts';
import { Options } from './Options.ts';
import { fail, log, stop } from './runtime.ts';
import { runServer } from './server/runServer.ts';

async function main([role, ...args]: string[]): Promise<void> {
  if (role !== 'server' && role !== 'agent')
    throw new Error('only "k3s server" and "k3s agent" exist here');
  log(
    `this is not k3s, but a test tool that runs upstream Kubernetes as a k3s ${role}`,
  );
  process.on('SIGTERM', stop);
  const options = new Options(role, args, process.env);
  await (role === 'server' ? runServer(options) : runAgent(options));
}

main(process.argv.slice(2)).catch(fail);
