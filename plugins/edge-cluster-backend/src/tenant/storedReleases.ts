import type { ReleaseName } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1Secret } from '@kubernetes/client-node';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { z } from 'zod';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds, Stored } from '../kube/objects';
import { secretFiles } from '../kube/secrets';
import { ADDON_LABEL } from '../model/names';
import { parseJson } from '../util/json';

const LARGEST_RELEASE = 32 * 1024 * 1024;

const contentSchema = z.object({
  chart: z.object({
    metadata: z.object({ name: z.string(), version: z.string() }),
  }),
  manifest: z.string().default(''),
});

/** The latest revision of a release, as Helm keeps it in the tenant. */
export interface StoredRelease extends ReleaseName {
  revision: number;
  /** Helm's own word, such as `deployed` or `pending-upgrade`. */
  status: string;
  addon?: string;
  /** Unpacked on demand, since it holds the whole chart. */
  content(): Promise<z.infer<typeof contentSchema> | undefined>;
  secret: Stored<V1Secret>;
}

function toStoredRelease(secret: Stored<V1Secret>): StoredRelease {
  const { labels = {}, namespace = '' } = secret.metadata;
  return {
    name: labels.name,
    namespace,
    revision: Number(labels.version),
    status: labels.status,
    addon: labels[ADDON_LABEL],
    secret,
    async content() {
      const packed = Buffer.from(secretFiles(secret).release ?? '', 'base64');
      const text = await promisify(gunzip)(packed, {
        maxOutputLength: LARGEST_RELEASE,
      }).catch(() => '');
      return contentSchema.safeParse(parseJson(text.toString())).data;
    },
  };
}

export async function storedReleases(
  client: KubeClient,
  { name, namespace }: Partial<ReleaseName>,
): Promise<StoredRelease[]> {
  const labelSelector = `owner=helm,status!=superseded,${
    name ? `name=${name}` : 'name'
  }`;
  const revisions = (
    await client.list<Stored<V1Secret>>(Kinds.Secret, {
      namespace,
      labelSelector,
    })
  ).map(toStoredRelease);
  const latest = new Map(
    revisions
      .sort((a, b) => a.revision - b.revision)
      .map(release => [`${release.namespace}/${release.name}`, release]),
  );
  return [...latest.values()];
}
