import { EdgeClusterClient } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { fetchAs, type Caller } from './callers';
import { env } from './env';

export function clientFor(as: Caller): EdgeClusterClient {
  return new EdgeClusterClient({
    discoveryApi: { getBaseUrl: async id => `${env.backendUrl}/api/${id}` },
    fetchApi: { fetch: fetchAs(as) },
  });
}

export const guest = clientFor('guest');
export const admin = clientFor('admin');
