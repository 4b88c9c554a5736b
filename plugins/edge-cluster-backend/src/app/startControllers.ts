import { ControllerMetrics } from '../engine/ControllerMetrics';
import { announceChanges, poolsOn } from '../features/clusters';
import { reportOutages } from '../features/fleet';
import { monitorHost } from '../features/hosts';
import type { Context } from './createContext';
import { runController } from './runController';

/** Starts each host's watch, monitor and controller, and the reports of outages. The promise resolves when all have stopped. */
export async function startControllers(context: Context): Promise<void> {
  const { deps, settings, hosts, checkers, signal } = context;
  const { claims, groups, connections, store } = context;
  const { auditor, events, logger, notifications, reader } = deps;
  const running = [...checkers.values()].flatMap(checker => {
    const { host } = checker;
    announceChanges(host, events);
    return [
      host.clusters.run(signal),
      monitorHost({ checker, settings, notifications }, signal),
      runController(
        {
          host,
          checker,
          groups,
          hosts,
          store,
          settings,
          nameClaims: claims,
          pools: poolsOn(host.name, settings),
          tenants: connections,
          reader,
          auditor,
          notifications,
          metrics: new ControllerMetrics(deps.metrics, host.name),
        },
        context,
        signal,
      ),
    ];
  });
  await Promise.all([
    ...running,
    reportOutages({ ...context, notifications, logger }, signal),
  ]);
}
