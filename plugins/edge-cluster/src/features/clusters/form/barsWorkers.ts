import {
  mayHaveWorkers,
  type Options,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

/** Whether the form's owner is known to be refused worker pods on its host, or on the default one. */
export function barsWorkers(
  options: Options | undefined,
  form: { owner?: unknown; host?: unknown } = {},
): boolean {
  const { owner, host: name } = form;
  const host = options?.hosts.find(offered =>
    name ? offered.name === name : offered.default,
  );
  return Boolean(
    host &&
      owner &&
      !mayHaveWorkers(host.workerPods.allowedOwners, String(owner)),
  );
}
