import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Daemon } from '../system/Daemon.ts';
import { interrupted } from '../system/interrupts.ts';
import { APP_URL, STORE_URL } from './addresses.ts';
import type { StackState } from './StackState.ts';

const START_TIMEOUT_MS = 180_000;

// Without these a user could not create a cluster yet. A guest who signed in early would lack a group.
const NEEDED_ENTITIES = [
  'user/default/guest',
  'group/default/guests',
  'group/default/retail-north',
  'user/default/contractor',
  'template/default/edge-cluster-create',
  'template/default/edge-cluster-delete',
];

const clusterPageSchema = z.object({
  unavailableHosts: z.array(z.string()),
  totalItems: z.number(),
});

/** The body of a successful answer. Anything else gives undefined. */
async function tryGet(
  url: string,
  token?: string,
): Promise<string | undefined> {
  try {
    const response = await fetch(url, {
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      signal: AbortSignal.timeout(10_000),
    });
    const body = await response.text();
    return response.ok ? body : undefined;
  } catch {
    return undefined;
  }
}

export async function waitFor(
  daemon: Daemon,
  goal: string,
  isMet: () => Promise<boolean>,
): Promise<void> {
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await isMet())) {
    if (!daemon.isRunning()) {
      throw new Error(`The ${daemon.name} ended. ${daemon.describeLog()}`);
    }
    if (Date.now() > deadline) {
      throw new Error(`Gave up waiting for ${goal}. ${daemon.describeLog()}`);
    }
    await sleep(200, undefined, { signal: interrupted });
  }
}

export async function answers(url: string, token?: string): Promise<boolean> {
  return (await tryGet(url, token)) !== undefined;
}

export function waitForApp({ app }: StackState): Promise<void> {
  return waitFor(app, 'the app', () => answers(APP_URL));
}

export function waitForStore({ store }: StackState): Promise<void> {
  return waitFor(store, 'the store', () => answers(`${STORE_URL}/healthz`));
}

export async function waitForBackend(state: StackState): Promise<void> {
  const token = state.serviceToken();
  await waitFor(state.backend, 'the backend', () =>
    answers(`${state.backendUrl}/.backstage/health/v1/readiness`),
  );
  for (const entity of NEEDED_ENTITIES) {
    await waitFor(state.backend, `${entity} in the catalog`, () =>
      answers(
        `${state.backendUrl}/api/catalog/entities/by-name/${entity}`,
        token,
      ),
    );
  }
}

/** Waits until the plugin has listed these hosts, or for at most `patienceMs` if that is given. */
export function waitForHosts(
  state: StackState,
  names: string[],
  patienceMs = Infinity,
): Promise<void> {
  const token = state.serviceToken();
  const url = `${state.backendUrl}/api/edge-cluster/v1/clusters?limit=1`;
  const givenUpAt = Date.now() + patienceMs;
  return waitFor(state.backend, 'the backend to reach the host', async () => {
    const body = await tryGet(url, token);
    const page = body && clusterPageSchema.parse(JSON.parse(body));
    return (
      (!!page && !names.some(name => page.unavailableHosts.includes(name))) ||
      Date.now() > givenUpAt
    );
  });
}

/** Throws if a cluster that is being deleted does not go. */
export function waitForDeletions(state: StackState): Promise<void> {
  const token = state.serviceToken();
  const url = `${state.backendUrl}/api/edge-cluster/v1/clusters?phase=Deleting`;
  return waitFor(state.backend, 'the deleted clusters to go', async () => {
    const body = await tryGet(url, token);
    return !!body && clusterPageSchema.parse(JSON.parse(body)).totalItems === 0;
  });
}
