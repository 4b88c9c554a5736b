import { useApi } from '@backstage/core-plugin-api';
import type {
  Cluster,
  ClusterSignal,
  EdgeClusterApi,
  Phase,
  RequestOptions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  keepPreviousData,
  useQuery,
  type QueryClient,
  type QueryKey,
} from '@tanstack/react-query';
import { edgeClusterApiRef } from '../api/edgeClusterApiRef';
import { isDenied, toFailure, type Failure } from '../api/Failure';
import { cacheOf, reload } from '../api/queryCache';
import { clusterSignals, useSignals, type Signals } from './useSignals';

export const POLL_INTERVAL_MS = 3_000;
/** The backend stops watching a cluster a minute after the last read, so this stays well below that. */
const SIGNALLED_POLL_INTERVAL_MS = 15_000;
const RESTARTING_PHASES: Phase[] = ['Provisioning', 'Updating', 'Sleeping'];

export type Loader<Value> = (
  api: EdgeClusterApi,
  options: RequestOptions,
) => Promise<Value>;

/** Neither `value` nor `failure` means loading. Both mean that a refresh failed. */
interface Answer<Value> {
  value?: Value;
  /** When `value` arrived, in milliseconds since the epoch. */
  loadedAt?: number;
  failure?: Failure;
}

export interface Polled<Value> extends Answer<Value> {
  /** The answer belongs to the previous key, and stays until the present key has one. */
  superseded: boolean;
  refresh(): void;
}

export interface PollOptions {
  /** Polling ends at the first success. */
  once?: boolean;
  /** How long the cache keeps the answer after its last reader has gone. */
  keepMs?: number;
  /** Each of these signals refreshes the value. Once one has arrived, polling slows down. */
  signals?: Signals;
  /** The cluster whose own API server gives the answer. */
  tenant?: string;
}

/** The options for reading objects inside a cluster. */
export function insideCluster(
  name: string,
  ...parts: Array<ClusterSignal['part']>
): PollOptions {
  return { tenant: name, signals: clusterSignals(name, ...parts) };
}

/** An API server is expected to refuse connections during a wake or an upgrade, so that is no fault. */
function explain(
  failure: Failure,
  cache: QueryClient,
  tenant?: string,
): Failure {
  const cluster = cache.getQueryData<Answer<Cluster>>(['cluster', tenant]);
  const status = cluster?.failure ? undefined : cluster?.value?.status;
  return failure.kind === 'unreachable' &&
    status &&
    RESTARTING_PHASES.includes(status.phase)
    ? { kind: 'restarting', message: status.message }
    : failure;
}

/**
 * Keeps the answer of `load` fresh. Readers of the same `key` share one request,
 * so the key must hold all that `load` depends on. Without a key, nothing is loaded.
 */
export function usePolled<Value>(
  key: QueryKey | undefined,
  load: Loader<Value>,
  { once = false, keepMs = 0, signals, tenant }: PollOptions = {},
): Polled<Value> {
  const api = useApi(edgeClusterApiRef);
  const cache = cacheOf(api);
  const queryKey = key ?? [];
  const last = (): Answer<Value> | undefined => cache.getQueryData(queryKey);
  const refresh = (): void => void reload(cache, queryKey);
  const signalled = useSignals(signals, () => {
    if (!isDenied(last()?.failure)) {
      refresh();
    }
  });

  // A failure is part of the answer, because TanStack Query would clear a thrown error at each new try.
  async function ask(signal: AbortSignal): Promise<Answer<Value>> {
    try {
      return { value: await load(api, { signal }), loadedAt: Date.now() };
    } catch (error) {
      const failure = explain(toFailure(error), cache, tenant);
      const withdrawn = isDenied(failure) || failure.kind === 'gone';
      return withdrawn ? { failure } : { ...last(), failure };
    }
  }

  function pollInterval(): number | false {
    const failure = last()?.failure;
    if (failure) {
      return !isDenied(failure) && POLL_INTERVAL_MS;
    }
    return (
      !once &&
      (signalled.current ? SIGNALLED_POLL_INTERVAL_MS : POLL_INTERVAL_MS)
    );
  }

  const { data, isPlaceholderData } = useQuery(
    {
      queryKey,
      queryFn: ({ signal }) => ask(signal),
      enabled: key !== undefined,
      meta: { polled: !once },
      gcTime: keepMs,
      staleTime: once ? Infinity : POLL_INTERVAL_MS,
      placeholderData: key && keepPreviousData,
      refetchInterval: pollInterval,
      refetchOnWindowFocus: () => pollInterval() !== false,
      // A browser that reports being offline may still reach the backend.
      networkMode: 'always',
    },
    cache,
  );
  return { ...data, superseded: isPlaceholderData, refresh };
}
