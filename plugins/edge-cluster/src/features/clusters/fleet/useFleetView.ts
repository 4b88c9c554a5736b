import { assertError } from '@backstage/errors';
import {
  clusterQuerySchema,
  parseInput,
  type ClusterQuery,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useMemo } from 'react';
import { useSearchParams } from 'react-router-dom';
import {
  DEFAULT_PAGE_SIZE,
  PAGE_PARAMETER,
  PAGE_SIZES,
} from '../../../hooks/usePagedRows';

const FILTERS = ['q', 'mine', 'phase', 'host', 'labelSelector'] as const;
const PARAMETERS = [...FILTERS, 'sort', 'limit'] as const;

const schema = clusterQuerySchema.refine(
  ({ limit = DEFAULT_PAGE_SIZE }) => PAGE_SIZES.includes(limit),
  { path: ['limit'], error: `must be one of ${PAGE_SIZES.join(', ')}` },
);

export type FleetQuery = Pick<ClusterQuery, (typeof PARAMETERS)[number]> & {
  limit: number;
};

interface Reading {
  query: FleetQuery;
  /** Why the URL cannot be used. `query` is then the default one. */
  problem?: string;
  /** URL parameters that this page does not know. */
  ignored: string[];
}

export interface FleetView extends Reading {
  filtered: boolean;
  /** Typing should `replace`, so that Back does not step through a word. */
  refine(change: Partial<FleetQuery>, options?: { replace: boolean }): void;
  reset(): void;
}

function read(params: URLSearchParams): Reading {
  const ignored = [...new Set(params.keys())].filter(
    key => ![...PARAMETERS, PAGE_PARAMETER].includes(key),
  );
  const given = Object.fromEntries(
    [...params].filter(
      ([key, value]) => value && PARAMETERS.some(known => known === key),
    ),
  );
  const query = { limit: DEFAULT_PAGE_SIZE };
  try {
    return {
      query: { ...query, ...parseInput(schema, given, 'URL') },
      ignored,
    };
  } catch (error) {
    assertError(error);
    return { query, ignored, problem: error.message };
  }
}

/** The search, filters and sort of the fleet page, which live in its URL. */
export function useFleetView(): FleetView {
  const [params, setParams] = useSearchParams();
  const reading = useMemo(() => read(params), [params]);
  return {
    ...reading,
    filtered: FILTERS.some(key => reading.query[key]),
    refine(change, options) {
      const { limit, ...rest } = { ...reading.query, ...change };
      const entries = Object.entries({
        ...rest,
        limit: limit !== DEFAULT_PAGE_SIZE && limit,
      }).filter(([, value]) => value);
      setParams(
        Object.fromEntries(entries.map(([key, value]) => [key, String(value)])),
        options,
      );
    },
    reset: () => setParams({}),
  };
}
