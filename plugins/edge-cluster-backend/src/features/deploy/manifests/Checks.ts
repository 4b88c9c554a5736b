import { randomBytes } from 'node:crypto';
import { ignoreStatus } from '../../../kube/KubeApiError';
import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds, KubeObject, manifest } from '../../../kube/objects';
import { mergePatch, sameJson } from '../../../util/json';
import type { Readiness } from '../readiness';
import { Applier, beingDeleted, digestOf, Existing } from './Applier';
import { DownWebhooks } from './DownWebhooks';
import { isNamespace, PlacedObject } from './placeObjects';
import { sideBySide } from './sideBySide';
import { despiteStaleCrd, isOutdatedRefusal } from './staleCaches';

/** The labels that decide which pods a namespace admits. */
function podSecurityOf(labels: object | undefined): Record<string, string> {
  return Object.fromEntries(
    Object.entries(labels ?? {}).filter(([key]) =>
      key.startsWith('pod-security.kubernetes.io/enforce'),
    ),
  );
}

/** Pods are refused until their namespace has its default ServiceAccount, which a controller would add only a moment later. */
export async function addDefaultAccount(
  client: KubeClient,
  namespace: string,
): Promise<void> {
  const account = manifest(Kinds.ServiceAccount, {
    name: 'default',
    namespace,
  });
  await ignoreStatus(409, client.create(account));
}

/** The object in another namespace. A pod can take that namespace's default account, so that the lack of its own hides no other fault. */
function movedTo(
  namespace: string,
  object: PlacedObject,
  withDefaultAccount: boolean,
): PlacedObject {
  const account = { serviceAccountName: null, serviceAccount: null };
  const patch = withDefaultAccount ? { spec: account } : {};
  return {
    ...object,
    metadata: { ...object.metadata, namespace },
    body: mergePatch(object.body, patch) as PlacedObject['body'],
  };
}

/** Checks objects with dry runs, each as if the other objects of its request had been applied. */
export class Checks {
  /** The objects that an apply would not change. */
  readonly unchanged = new Set<PlacedObject>();
  readonly webhooks: DownWebhooks;
  private readonly missing: Set<string | undefined>;

  constructor(
    private readonly applier: Applier,
    private readonly all: PlacedObject[],
    private readonly existing: Map<PlacedObject, Existing>,
    private readonly readiness: Readiness,
  ) {
    this.webhooks = new DownWebhooks(all);
    this.missing = new Set(
      all
        .filter(object => isNamespace(object) && !existing.has(object))
        .map(({ metadata }) => metadata.name),
    );
  }

  async check(objects: PlacedObject[]): Promise<void> {
    // The Pod Security labels of each namespace in which the request changes them.
    const newLevels = new Map<string | undefined, Record<string, string>>();
    await sideBySide(objects.filter(isNamespace), async object => {
      const { name } = object.metadata;
      const before = this.existing.get(object);
      if (before?.isBeingDeleted) {
        throw beingDeleted(object.origin, `namespace ${name}`);
      }
      const after = await this.checkOne(object);
      const level = podSecurityOf(after?.metadata.labels);
      if (!sameJson(level, podSecurityOf(before?.labels))) {
        newLevels.set(name, level);
      }
    });
    const byNewLevel = Map.groupBy(
      objects.filter(object => !isNamespace(object)),
      object =>
        object.type.kind === 'Pod' && !this.existing.has(object)
          ? newLevels.get(object.metadata.namespace)
          : undefined,
    );
    for (const [labels, group] of byNewLevel) {
      await (labels
        ? this.checkUnder(labels, group)
        : sideBySide(group, object => this.checkOne(object)));
    }
  }

  /** Only a namespace that has a Pod Security level can apply it, so these pods are checked in a short-lived one. */
  private async checkUnder(
    labels: Record<string, string>,
    pods: PlacedObject[],
  ): Promise<void> {
    const { client } = this.applier;
    const name = `edge-cluster-check-${randomBytes(4).toString('hex')}`;
    await client.create(manifest(Kinds.Namespace, { name, labels }));
    try {
      await addDefaultAccount(client, name);
      await sideBySide(pods, pod => this.checkOne(pod, name));
    } finally {
      await client.delete(Kinds.Namespace, { name });
    }
  }

  private async checkOne(
    object: PlacedObject,
    scratchNamespace?: string,
  ): Promise<KubeObject | undefined> {
    // Any namespace that exists will do for one that the request creates.
    const namespace =
      scratchNamespace ??
      (this.missing.has(object.metadata.namespace) && 'kube-public');
    const before = this.existing.get(object);
    const checked = namespace
      ? movedTo(namespace, object, Boolean(scratchNamespace))
      : object;
    const after = await this.webhooks
      .skipping(object, () =>
        despiteStaleCrd(object, () => this.applier.check(checked, before)),
      )
      .catch(error =>
        isOutdatedRefusal(error, this.all) ? undefined : Promise.reject(error),
      );
    if (
      after &&
      before &&
      !before.mustAdopt &&
      before.digest === digestOf(after)
    ) {
      this.unchanged.add(object);
      this.readiness.saw(object, after);
    }
    return after;
  }
}
