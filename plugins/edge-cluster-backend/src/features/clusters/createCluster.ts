import { ConflictError } from '@backstage/errors';
import {
  atField,
  type Cluster,
  clusterRequestSchema,
  type ClusterSpec,
  type ClusterSpecInput,
  mayHaveSharedNodes,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { assertAvailable, onHost } from '../../api/hostErrors';
import { noteChange } from '../../api/noteChange';
import { CREATE_REQUEST_ANNOTATION, RequestKey } from '../../api/RequestKey';
import type { RouteRequest } from '../../api/routing/Handlers';
import type { Host } from '../../hosts/Host';
import { assertClearOfHost } from '../../hosts/knownRanges';
import { isKubeError, KubeApiError } from '../../kube/KubeApiError';
import { type EdgeCluster, FINALIZER } from '../../model/EdgeCluster';
import {
  assertExpiryAllowed,
  withDefaultExpiry,
  withoutTtl,
} from '../../model/expiryRules';
import { notOnOffer } from '../../model/invalid';
import { mostWorkers, withDefaults } from '../../model/specRules';
import { checkEntries } from '../access';
import { BackupParts, BackupSource, openBackupSource } from '../backups';
import { type CatalogParts, isNameInCatalog } from './catalogChecks';
import { describeCreation } from './describeChange';
import type { WarmPools } from './pools/WarmPools';
import { assertAllowed, parseBody } from './requestedSpec';

export interface CreateParts extends BackupParts, CatalogParts {
  pools: WarmPools;
}

/** A create request that has been checked and authorised. */
interface NewCluster {
  name: string;
  host: Host;
  spec: ClusterSpec;
  source?: BackupSource;
  key?: RequestKey;
  dryRun?: boolean;
}

export class NameTakenError extends ConflictError {
  constructor(name: string, by: string = 'another cluster') {
    super(`The name "${name}" is taken by ${by}`);
    atField('name', this);
  }
}

/** The cluster that an earlier request with the same idempotency key has created. */
async function createdEarlier(
  { directory }: CreateParts,
  { name, host, key }: NewCluster,
): Promise<Cluster | undefined> {
  const object = key && (await onHost(host, host.fetch(name)));
  if (!object || object.metadata.deletionTimestamp) {
    return undefined;
  }
  key.assertNotReusedOn(object);
  return key.repeats(object.metadata.annotations?.[CREATE_REQUEST_ANNOTATION])
    ? directory.describe(host, object).cluster
    : undefined;
}

async function store(
  parts: CreateParts,
  request: NewCluster,
): Promise<EdgeCluster> {
  const { directory, limits, pools, hostService } = parts;
  const { name, host, spec, source, dryRun } = request;
  const hostsWithName = await directory.hostsWith(name);
  if (
    hostsWithName.some(
      other => other !== host && !source?.isLostOn(other, name),
    )
  ) {
    throw new NameTakenError(name);
  }
  assertAvailable(host);
  assertClearOfHost(spec, await onHost(host, host.addressRanges()));
  if (host.cached(name) ?? host.warmCluster(name)) {
    throw new NameTakenError(name);
  }
  if (await isNameInCatalog(parts, name)) {
    throw new NameTakenError(name, 'another Resource in the catalog');
  }
  // A warm cluster's control plane already runs, so only its workers need room on the host.
  const isWarm = pools.hasWarmClusterFor(host, name, spec);
  if (!isWarm || mostWorkers(spec) > 0) {
    const defaultApiPort = source?.defaultApiPort;
    await hostService.assertCanRun({ spec, defaultApiPort, isWarm });
  }
  await source?.reserve(host, name, dryRun);
  return limits.withRoom(
    { name, ...spec },
    () => claimNameAndCreate(parts, request),
    request,
  );
}

async function claimNameAndCreate(
  { claims, pools }: CreateParts,
  { name, host, spec, key, dryRun }: NewCluster,
): Promise<EdgeCluster> {
  const { owner } = spec;
  if (!dryRun && (await claims.claim(name, host, { owner })) !== host.name) {
    throw new NameTakenError(name);
  }
  const annotations = {
    ...(key && { [CREATE_REQUEST_ANNOTATION]: key.stored }),
    ...(!dryRun && (await pools.take(host, name, spec))),
  };
  const metadata = { name, finalizers: [FINALIZER], annotations };
  const creation = host.client
    .create<EdgeCluster>(host.clusterManifest(metadata, spec), dryRun)
    .catch(async error => {
      if (isKubeError(error, 409)) {
        throw new NameTakenError(name);
      }
      // After any failure but a clear refusal the object may exist, so its name stays claimed.
      if (error instanceof KubeApiError && error.httpCode < 500) {
        await claims.withdraw(name, host);
      }
      throw error;
    });
  const object = await onHost(host, creation);
  if (!dryRun) {
    host.clusters.observe(object);
  }
  return object;
}

/** The default host, unless the owner may have the shared nodes that it asks for only on another. */
function defaultHostFor(
  { owner, workers }: ClusterSpecInput,
  { hosts, settings: { defaultHost } }: CreateParts,
): string {
  const allowed = [...hosts.values()].filter(
    ({ config }) => workers?.shared && mayHaveSharedNodes(config, owner),
  );
  const chosen =
    allowed.find(({ name }) => name === defaultHost) ?? allowed.at(0);
  return chosen?.name ?? defaultHost;
}

/** Checks and authorises a new cluster, and stores its object for the controller to build. */
export async function createCluster(
  parts: CreateParts,
  { caller, body, options }: RouteRequest<'createCluster'>,
): Promise<Cluster> {
  const { settings, hosts, directory, authorizer } = parts;
  const { dryRun } = options;
  const now = Date.now();
  const given = parseBody(clusterRequestSchema, body);
  const key = RequestKey.of(caller, options, given);
  await key?.assertNotReused(directory);
  const { name, ...asked } = withoutTtl(given, now);
  const source =
    asked.fromBackup &&
    (await openBackupSource(parts, caller, asked.fromBackup));
  const network = { ...source?.defaults.network, ...asked.network };
  const input = { ...source?.defaults, ...asked, network };
  const host = hosts.get(input.host ?? defaultHostFor(input, parts));
  if (!host) {
    throw notOnOffer('host', String(input.host), hosts.keys());
  }
  const spec = withDefaultExpiry(
    withDefaults(input, settings, host.config),
    settings,
    now,
  );

  const rightsFor = await authorizer.ask(caller, 'create', 'kubeconfig');
  rightsFor({ name, ...spec }).assertAt('owner', 'create');
  checkEntries(spec, rightsFor({ name, ...spec }), host.config);
  source?.assertFits(spec);
  assertAllowed(spec, settings, host);
  assertExpiryAllowed(spec, undefined, settings, now);
  if (!options.acceptLoss) {
    await source?.assertKeepsDevices(name);
  }

  const request = { name, host, spec, source, key, dryRun };
  try {
    const created = directory.describe(host, await store(parts, request));
    if (!dryRun) {
      await noteChange(caller, created, describeCreation(spec));
    }
    return created.cluster;
  } catch (error) {
    const earlier =
      error instanceof NameTakenError && (await createdEarlier(parts, request));
    // The cluster may have been given to another owner since the first request.
    if (earlier && rightsFor(earlier).may('create')) {
      return earlier;
    }
    throw error;
  }
}
