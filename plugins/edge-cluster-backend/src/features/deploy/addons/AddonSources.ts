import type { UrlReaderService } from '@backstage/backend-plugin-api';
import type { V1Secret } from '@kubernetes/client-node';
import { LRUCache } from 'lru-cache';
import type { ManifestSource } from '../../../config/addonSchema';
import type { Host } from '../../../hosts/Host';
import { Kinds, Stored } from '../../../kube/objects';
import { ManifestObject, toManifestObject } from '../../../yaml/ManifestObject';
import { ManifestFile, parseManifests } from '../../../yaml/parseManifests';
import type { Addon } from '../../../model/addonCatalog';
import { decodeText } from '../../../util/decodeText';
import { hashOf } from '../../../util/json';
import { untilAborted } from '../../../util/timing';

const READ_TIMEOUT_MS = 30_000;
const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** Objects, and a hash that changes only when they do. */
export interface AddonObjects {
  objects: ManifestObject[];
  hash: string;
}

function withHash(objects: ManifestObject[]): AddonObjects {
  return {
    objects,
    hash: hashOf(objects.map(object => ({ ...object, origin: undefined }))),
  };
}

/** Reads add-ons' manifests once for all the clusters on a host. While a source is down, its last content serves. */
export class AddonSources {
  private readonly cache: LRUCache<string, AddonObjects, Addon>;

  constructor(
    private readonly host: Host,
    private readonly reader: UrlReaderService,
    lifeMs: number,
  ) {
    this.cache = new LRUCache({
      max: 200,
      ttl: lifeMs,
      fetchMethod: async (_name, stale, { context }) => {
        try {
          return withHash(
            (
              await Promise.all(
                context.manifests.map(source => this.objectsOf(source)),
              )
            ).flat(),
          );
        } catch (error) {
          if (!stale) {
            throw error;
          }
          host.logger.warn(
            `Cannot read the add-on ${context.name} again: ${error}`,
          );
          return stale;
        }
      },
    });
  }

  async load(addon: Addon): Promise<AddonObjects> {
    return addon.manifests.length > 0
      ? this.cache.forceFetch(addon.name, { context: addon })
      : withHash(
          addon.objects.map(object => toManifestObject(object, addon.name)),
        );
  }

  /** An empty source is a mistake. Accepting it would delete the add-on's objects from every cluster. */
  private async objectsOf(source: ManifestSource): Promise<ManifestObject[]> {
    const objects = parseManifests(await this.read(source));
    if (objects.length === 0) {
      throw new Error('one of its manifests holds no object');
    }
    return objects;
  }

  private async read({
    inline,
    url,
    secret,
  }: ManifestSource): Promise<ManifestFile[]> {
    if (url) {
      const { origin, pathname } = new URL(url);
      // The URL's query may hold a token, so messages leave it out.
      const name = origin + pathname;
      const signal = AbortSignal.timeout(READ_TIMEOUT_MS);
      const content = await untilAborted(
        this.download(url, signal),
        signal,
      ).catch(error => {
        throw new Error(
          `cannot read ${name}: ${String(error.message).replaceAll(url, name)}`,
        );
      });
      return [{ name, content }];
    }
    if (!secret) {
      return [{ name: 'the inline manifest', content: inline ?? '' }];
    }
    const { namespace } = this.host.config;
    const found = await this.host.client.get<Stored<V1Secret>>(Kinds.Secret, {
      name: secret,
      namespace,
    });
    if (!found) {
      throw new Error(`the host has no Secret ${namespace}/${secret}`);
    }
    return Object.entries(found.data ?? {})
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([key, encoded]) => ({
        name: `Secret ${secret}, key ${key}`,
        content: decodeText(key, Buffer.from(encoded, 'base64')),
      }));
  }

  private async download(url: string, signal: AbortSignal): Promise<string> {
    const response = await this.reader.readUrl(url, { signal });
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response.stream?.() ?? [
      await response.buffer(),
    ]) {
      size += chunk.length;
      if (size > MAX_FILE_BYTES) {
        throw new Error(`it is larger than ${MAX_FILE_BYTES} bytes`);
      }
      chunks.push(Buffer.from(chunk));
    }
    return decodeText('the file', Buffer.concat(chunks));
  }
}
