import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { ReleaseName } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds, ObjectName } from '../../../kube/objects';
import { labelValue } from '../../../kube/selectors';
import { parseTenantJson } from '../../../kube/TenantBudget';
import { ADDON_LABEL } from '../../../model/names';
import { MIB } from '../../../util/units';
import { checked, clipped } from '../../../util/untrusted';

const ONLY_METADATA =
  'application/json;as=PartialObjectMetadataList;v=v1;g=meta.k8s.io';
const MAX_RELEASE_BYTES = 16 * MIB;
/** How much all the releases of one list may unpack to. Each costs at least MIN_COST_BYTES, because each takes a request. */
const MAX_TOTAL_BYTES = 256 * MIB;
const MIN_COST_BYTES = MIB / 4;
// Enough for the metadata of a few thousand revisions, which stays in memory while the releases are unpacked.
const MAX_LIST_BYTES = 2 * MIB;

const label = clipped(63);
const revisionSchema = z.object({
  metadata: z.object({
    name: clipped(),
    namespace: label,
    uid: label,
    labels: z.object({
      name: label,
      version: z
        .string()
        .regex(/^\d{1,9}$/)
        .catch('0'),
      status: label.default(''),
      [ADDON_LABEL]: label.optional(),
    }),
  }),
});
const secretSchema = z.object({ data: z.object({ release: z.string() }) });
const contentSchema = z.object({
  chart: z.object({
    metadata: z.object({ name: clipped(), version: clipped() }),
  }),
  manifest: z.string().default(''),
});
type Content = z.infer<typeof contentSchema>;

/** The latest revision of a release, as Helm keeps it in the tenant. */
export interface StoredRelease extends ReleaseName {
  revision: number;
  /** Helm's own word, such as `deployed` or `pending-upgrade`. */
  status: string;
  addon?: string;
  /** Fetched on demand, since it holds the whole chart. Undefined if it is gone, damaged or too large. */
  content(): Promise<Content | undefined>;
  secret: { metadata: ObjectName & { uid: string } };
}

async function unpack(
  client: KubeClient,
  name: ObjectName,
  budget: { left: number },
): Promise<Content | undefined> {
  if (budget.left <= 0) {
    return undefined;
  }
  await client.budget?.processor.settle(client.signal);
  const secret = secretSchema.safeParse(await client.get(Kinds.Secret, name));
  // Helm encodes it once, and the Secret again.
  const packed = Buffer.from(
    Buffer.from(secret.data?.data.release ?? '', 'base64').toString(),
    'base64',
  );
  const bytes = await promisify(gunzip)(packed, {
    maxOutputLength: MAX_RELEASE_BYTES,
  }).catch(() => undefined);
  budget.left -= Math.max(bytes?.length ?? MAX_RELEASE_BYTES, MIN_COST_BYTES);
  const parse = (): Content | undefined =>
    contentSchema.safeParse(parseTenantJson(bytes?.toString() ?? '')).data;
  try {
    return client.budget ? client.budget.timed(parse) : parse();
  } catch {
    return undefined;
  }
}

export async function storedReleases(
  client: KubeClient,
  { name, namespace }: Partial<ReleaseName>,
): Promise<StoredRelease[]> {
  const labelSelector = `owner=helm,status!=superseded,${
    name ? `name=${labelValue(name)}` : 'name'
  }`;
  const revisions = await client.listAs(
    Kinds.Secret,
    {
      namespace,
      labelSelector,
      accept: ONLY_METADATA,
      maxBytes: MAX_LIST_BYTES,
    },
    item => [checked(revisionSchema, item, 'list of Helm releases').metadata],
  );
  const budget = { left: MAX_TOTAL_BYTES };
  const releases = revisions.map(
    ({ labels, ...metadata }): StoredRelease => ({
      name: labels.name,
      namespace: metadata.namespace,
      revision: Number(labels.version),
      status: labels.status,
      addon: labels[ADDON_LABEL],
      secret: { metadata },
      content: () =>
        client.inTurn('unpacking', () => unpack(client, metadata, budget)),
    }),
  );
  const latest = new Map(
    releases
      .sort((a, b) => a.revision - b.revision)
      .map(release => [`${release.namespace}/${release.name}`, release]),
  );
  return [...latest.values()];
}
