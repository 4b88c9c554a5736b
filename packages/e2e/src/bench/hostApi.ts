import { Agent } from 'node:https';
import { hostKubectl } from '../harness';
import { KubeClient } from '../support/backendInternals';
import { adminOf } from '../support/HostProxy';

/** A host's admin, for where starting kubectl would be part of what is timed. */
export function hostApi(): KubeClient {
  const agent = new Agent({ keepAlive: true });
  const connection = adminOf(hostKubectl).then(admin => {
    const pem = (key: string): Buffer => Buffer.from(admin[key], 'base64');
    const options = {
      ca: pem('certificate-authority-data'),
      cert: pem('client-certificate-data'),
      key: pem('client-key-data'),
      agent,
    };
    return { url: new URL(admin.server), options };
  });
  return new KubeClient({
    connection: () => connection,
    close: () => agent.destroy(),
  });
}
