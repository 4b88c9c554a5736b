import type { EventsService } from '@backstage/plugin-events-node';
import {
  MAX_LINKED_URLS,
  MAX_URLS,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { assertAvailable, onHost } from '../../api/hostErrors';
import type { Handlers } from '../../api/routing/Handlers';
import type { ServiceParts } from '../../api/ServiceParts';
import { publishChange } from '../../hosts/publishChange';
import { Throttle } from '../../util/Throttle';
import { sleep } from '../../util/timing';
import type { ClusterSignals } from '../views';
import { HostUrls } from './HostUrls';

// The subject of the catalog, whose provider puts the URLs in the entities' links.
const CATALOG_PLUGIN = 'plugin:catalog';
// After start-up, the fleet's list waits this long for the hosts, so that no entity loses its links to a restart.
const WARM_UP_MS = 3_000;
// Each event has the catalog list every cluster, and a tenant can change its Ingresses without pause.
const EVENT_INTERVAL_MS = 2_000;

/** Starts a watch on each host that has a gateway, and gives URLs to those who may look into their namespaces. */
export function urlHandlers(
  { access, authorizer, directory, hosts }: ServiceParts,
  { signals, events }: { signals: ClusterSignals; events: EventsService },
  shutdown: AbortSignal,
): Handlers<'listUrls' | 'listFleetUrls'> {
  const byHost = new Map<string, HostUrls>();
  const publishing = new Throttle(EVENT_INTERVAL_MS);
  for (const host of hosts.values()) {
    if (host.config.gateway) {
      const urls = new HostUrls(host, host.config.gateway, name => {
        publishing.run(
          host.name,
          () => shutdown.aborted || publishChange(host, events),
        );
        if (name) {
          signals.tell(name, 'urls');
        }
      });
      void urls.run(shutdown);
      byHost.set(host.name, urls);
    }
  }
  const warmUp = Promise.race([
    Promise.all([...byHost.values()].map(urls => urls.firstAttempt())),
    sleep(WARM_UP_MS, shutdown),
  ]);

  return {
    async listUrls({ caller, name }) {
      const { host, object, cluster, rights } = await access.authorize(
        caller,
        name,
        'inspect',
      );
      const urls = byHost.get(host.name);
      if (!urls || !cluster.workers.shared) {
        return { items: [] };
      }
      assertAvailable(host);
      const all = await onHost(host, urls.read(object));
      const seen = all.filter(({ namespace }) => rights.sees(namespace));
      return { items: seen.slice(0, MAX_URLS) };
    },

    async listFleetUrls({ caller }) {
      const isCatalog = !caller.isUser && caller.ref === CATALOG_PLUGIN;
      const rightsFor = await authorizer.ask(caller, 'inspect');
      await warmUp;
      const items = (await directory.all())
        .filter(({ cluster }) => cluster.workers.shared)
        .flatMap(({ host, object, cluster }) => {
          const rights = rightsFor(cluster);
          const sees = (namespace: string): boolean =>
            isCatalog || (rights.may('inspect') && rights.sees(namespace));
          return (byHost.get(host.name)?.cached(object) ?? [])
            .filter(({ namespace }) => sees(namespace))
            .slice(0, MAX_LINKED_URLS)
            .map(item => ({ cluster: cluster.name, ...item }));
        });
      return { items };
    },
  };
}
