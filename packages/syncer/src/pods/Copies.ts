import type { Context } from '../Context.ts';
import { type KubeObject, pick, type Pod } from '../kube/objects.ts';
import { WorkQueue } from '../kube/WorkQueue.ts';
import { reportingRefusal } from '../cluster/events.ts';
import { ensureTwin, follow, removeTwin, twinMetadata } from '../twins.ts';
import { hasEnded } from './podStatus.ts';
import { type Copied, referencesOf } from './references.ts';
import { TOKENS_SUFFIX } from './tokens.ts';

const VERSION_ANNOTATION = 'edgecluster.dev/source-version';
const TYPE_ANNOTATION = 'edgecluster.dev/secret-type';

// The kubelet needs these types for a pull. Of the others, one would make the host fill in a token of its own.
const KEPT_TYPES = /^kubernetes\.io\/docker(cfg|configjson)$/;

interface Content extends KubeObject {
  type?: string;
  data?: object;
  binaryData?: object;
}

function versionOf({ metadata }: KubeObject): string {
  return `${metadata.uid} ${metadata.resourceVersion}`;
}

/** Keeps a twin of each ConfigMap or Secret that a pod uses, and of no other. */
export class Copies {
  readonly #context: Context;
  readonly #kind: Copied;
  readonly #queue: WorkQueue;

  constructor(context: Context, kind: Copied) {
    this.#context = context;
    this.#kind = kind;
    this.#queue = new WorkQueue(kind, key => this.#sync(key));
  }

  start(): Promise<void> {
    const { tenant, host } = this.#context;
    tenant.pods.onChange((_, before, after) => {
      if (before && (!after || hasEnded(after) || this.#isNew(before, after))) {
        this.#keysOf(before).forEach(key => this.#queue.add(key));
      }
    });
    return follow(this.#queue, tenant[this.#kind], host[this.#kind]);
  }

  /** Resolves once the host has the current content of all that the pod uses. */
  async provide(pod: Pod): Promise<void> {
    await Promise.all(this.#keysOf(pod).map(key => this.#queue.run(key)));
  }

  #isNew(before: Pod, after: Pod): boolean {
    return before.metadata.uid !== after.metadata.uid;
  }

  #keysOf(pod: Pod): string[] {
    return [...referencesOf(pod)[this.#kind]];
  }

  async #sync(key: string): Promise<void> {
    const context = this.#context;
    const twins = context.host[this.#kind];
    const source = context.tenant[this.#kind].get(key);
    const isUsed = context.tenant.pods
      .list()
      .some(pod => !hasEnded(pod) && referencesOf(pod)[this.#kind].has(key));
    if (!source || !isUsed) {
      // A pod's own sync removes its tokens.
      await (key.endsWith(TOKENS_SUFFIX) || removeTwin(twins, key));
      return;
    }
    const copied = twins.get(key)?.metadata.annotations;
    if (copied?.[VERSION_ANNOTATION] === versionOf(source)) {
      return;
    }
    const content = await context.tenantApi.get<Content>(
      twins.kind,
      source.metadata,
    );
    if (!content) {
      return;
    }
    const type = KEPT_TYPES.exec(content.type ?? '')?.[0];
    // A Secret's type cannot change.
    if (copied && copied[TYPE_ANNOTATION] !== type) {
      await removeTwin(twins, key);
      return;
    }
    const annotations = {
      [VERSION_ANNOTATION]: versionOf(content),
      ...(type && { [TYPE_ANNOTATION]: type }),
    };
    const wanted: Content = {
      metadata: twinMetadata(context, content, { annotations }),
      ...pick(content, ['data', 'binaryData']),
      type,
    };
    const write = ensureTwin(twins, wanted);
    await reportingRefusal(context, twins.kind, source, 'NotCopied', write);
  }
}
