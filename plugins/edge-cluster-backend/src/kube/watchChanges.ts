import { z } from 'zod';
import { checked } from '../util/untrusted';
import type { KubeClient } from './KubeClient';
import { resourcePath, type ResourceType } from './objects';
import { Reflector } from './Reflector';

const listSchema = z.object({
  metadata: z.object({ resourceVersion: z.string().min(1).max(128) }),
});

export interface ChangeWatch {
  type: ResourceType;
  connect(): Promise<KubeClient>;
  /** An object has changed, or may have while nothing was watching. */
  onChange(): void;
}

function metadataOnly(suffix: 'List' | ''): string {
  return `application/json;as=PartialObjectMetadata${suffix};v=v1;g=meta.k8s.io`;
}

/** Reports that objects of one type change, and keeps none of them. Runs until `signal` aborts, and never rejects. */
export function watchChanges(
  { type, connect, onChange }: ChangeWatch,
  signal: AbortSignal,
): Promise<void> {
  const path = resourcePath(type);
  let mayHaveMissed = false;
  return new Reflector({
    connect,
    // The list is only for its version, without which a watch begins by sending every object.
    async list(client) {
      mayHaveMissed = true;
      const request = {
        path,
        query: { limit: 1 },
        accept: metadataOnly('List'),
      };
      const list = checked(listSchema, await client.json(request), 'list');
      return list.metadata.resourceVersion;
    },
    request: { path, accept: metadataOnly('') },
    bucket: 'viewWatches',
    onOpen() {
      if (mayHaveMissed) {
        mayHaveMissed = false;
        onChange();
      }
    },
    onEvent: onChange,
  }).run(signal);
}
