import {
  KubernetesValidatorFunctions,
  parseEntityRef,
  stringifyEntityRef,
} from '@backstage/catalog-model';
import { ANY_OWNER } from '../constants';

/** The full, lower-case form of an entity reference, or undefined if it is not one of these kinds. */
function normalizeRef(
  ref: string,
  kinds: readonly string[],
): string | undefined {
  try {
    const parsed = parseEntityRef(ref.toLocaleLowerCase('en-US'), {
      defaultKind: kinds[0],
      defaultNamespace: 'default',
    });
    const valid =
      kinds.includes(parsed.kind) &&
      KubernetesValidatorFunctions.isValidNamespace(parsed.namespace) &&
      KubernetesValidatorFunctions.isValidObjectName(parsed.name);
    return valid ? stringifyEntityRef(parsed) : undefined;
  } catch {
    return undefined;
  }
}

/** Turns `retail` into `group:default/retail`. What is no user or group gives undefined. @internal */
export function normalizeOwner(owner: string): string | undefined {
  return normalizeRef(owner, ['group', 'user']);
}

/** Whether a host's `workerPods.allowedOwners` lets this owner have worker pods. @internal */
export function mayHaveWorkers(
  allowedOwners: readonly string[],
  owner: string,
): boolean {
  return allowedOwners.some(
    allowed => allowed === ANY_OWNER || allowed === normalizeOwner(owner),
  );
}

/** Whether the owner may have shared nodes on a host, as the config or `GET /options` describes it. @internal */
export function mayHaveSharedNodes(
  host: { sharedNodes: { allowedOwners: readonly string[] } } | undefined,
  owner: string,
): boolean {
  return mayHaveWorkers(host?.sharedNodes.allowedOwners ?? [], owner);
}

/** Whether a create may ask for shared nodes. One that names no host gets a host that allows them. @internal */
export function mayAskForSharedNodes(
  hosts: ReadonlyArray<{
    name: string;
    sharedNodes: { allowedOwners: readonly string[] };
  }>,
  request: { owner: string; host?: string },
): boolean {
  return hosts.some(
    host =>
      (request.host || host.name) === host.name &&
      mayHaveSharedNodes(host, request.owner),
  );
}

/** Turns `tills` into `system:default/tills`. What is no system gives undefined. @internal */
export function normalizeSystem(system: string): string | undefined {
  return normalizeRef(system, ['system']);
}

/** The catalog location that marks an entity as the one provided for this cluster. @internal */
export function clusterLocation(name: string): string {
  return `edge-cluster:${name}`;
}
