import { readFileSync } from 'node:fs';
import { request } from 'node:https';
import type { V1Pod } from '@kubernetes/client-node';
import { parse } from 'yaml';
import { admin, createReadyCluster, startDeleting } from '../harness';
import { ControlPlane, versionsOf } from '../lifecycle/ControlPlane';
import { processesOf } from '../support/podProcesses';

const CONFIG_MAPS = 105;
const DATA = { bulk: 'x'.repeat(1_000_000) };
const CALLERS = 24;
const PATH = '/api/v1/namespaces/default/configmaps';

type Call = (method: string, path: string, body?: object) => Promise<number>;

/** Calls the API as its owner would, and gives the status once the whole answer has come. The API cuts off a request after a minute, which counts as 504. */
async function callerOf(name: string): Promise<Call> {
  const { kubeconfig } = await admin.createKubeconfig(name, {});
  const { clusters, users } = parse(kubeconfig);
  const { server, 'certificate-authority-data': ca } = clusters[0].cluster;
  const headers = {
    Authorization: `Bearer ${users[0].user.token}`,
    'Content-Type': 'application/json',
  };
  return (method, path, body) =>
    new Promise((resolve, reject) => {
      const signal = AbortSignal.timeout(90_000);
      request(server + path, { method, headers, ca: atob(ca), signal })
        .on('response', response =>
          response
            .on('error', () => resolve(504))
            .on('end', () => resolve(Number(response.statusCode)))
            .resume(),
        )
        .on('error', (error: NodeJS.ErrnoException) =>
          error.code === 'ECONNRESET' ? resolve(504) : reject(error),
        )
        .end(body && JSON.stringify(body));
    });
}

/** The most that the pod's processes have ever held, in MiB. */
function peakOf(pod: V1Pod): number {
  const kib = processesOf(pod).map(pid =>
    Number(
      /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1],
    ),
  );
  return Math.round(kib.reduce((sum, each) => sum + each) / 1024);
}

// The older version serves more of its lists from etcd.
it.each([
  ['kubernetes', 0],
  ['kubernetes', 1],
  ['k3s', 0],
] as const)(
  'throttles 24 callers that list 100 MiB each, and kills nothing: %s, %i versions back',
  async (distribution, back) => {
    const version = (await versionsOf(distribution))[back];
    const plane = new ControlPlane(
      await createReadyCluster({ distribution, version }),
    );
    const call = await callerOf(plane.name);
    for (let index = 0; index < CONFIG_MAPS; index++) {
      const metadata = { name: `bulk-${index}` };
      expect(await call('POST', PATH, { metadata, data: DATA })).toBe(201);
    }
    const { revision } = await plane.memberStatus();
    const queries = {
      whole: '',
      paged: '?limit=500',
      // Before 1.34, no cache can answer this one.
      exact: `?resourceVersion=${revision}&resourceVersionMatch=Exact`,
    };

    const answers: Record<string, number> = {};
    for (const [kind, query] of Object.entries(queries)) {
      const startedAt = Date.now();
      const statuses = await Promise.all(
        Array.from({ length: CALLERS }, () => call('GET', PATH + query)),
      );
      statuses.forEach(status => {
        answers[status] = (answers[status] ?? 0) + 1;
      });
      const pods = await Promise.all(
        ['datastore-0', 'server-0'].map(pod => plane.json<V1Pod>(`pod/${pod}`)),
      );
      process.stdout.write(
        `${version}, ${kind}: ${
          Date.now() - startedAt
        } ms, answers so far ${JSON.stringify(
          answers,
        )}, peak MiB of the datastore and the server ${pods
          .map(peakOf)
          .join(' and ')}\n`,
      );
    }

    expect(await plane.restarts()).toBe(0);
    expect(answers[200]).toBeGreaterThanOrEqual(CALLERS);
    expect(['200', '429', '504']).toEqual(
      expect.arrayContaining(Object.keys(answers)),
    );
    expect(peakOf(await plane.json<V1Pod>('pod/datastore-0'))).toBeLessThan(
      3584,
    );
    expect(await call('POST', PATH, { metadata: { name: 'after' } })).toBe(201);
    await startDeleting(plane.name);
  },
);
