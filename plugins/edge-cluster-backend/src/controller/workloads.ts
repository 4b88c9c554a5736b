import type {
  V1PersistentVolumeClaim,
  V1Pod,
  V1Secret,
  V1StatefulSet,
} from '@kubernetes/client-node';
import type { Workload } from '../distributions/Distribution';
import { DATA_VOLUME } from '../distributions/common/containers';
import { hostMetadata, statefulSet } from '../distributions/common/statefulSet';
import { hasCondition, Kinds, Stored } from '../kube/objects';
import { secretFiles, secretManifest } from '../kube/secrets';
import { Component, podName } from '../model/names';
import { certificateFiles } from '../pki/certificates';
import { hashOf } from '../util/json';
import { diagnosePod, withLatestWarning } from './diagnose';
import { StepContext, Waiting, waiting } from './Step';

export type RunningSet = Stored<V1StatefulSet>;

/** Leaves out what the API server adds, so that the manifest is the same as when it was first applied. */
function claimsOf(
  set: RunningSet | undefined,
): V1PersistentVolumeClaim[] | undefined {
  return set?.spec?.volumeClaimTemplates?.map(({ metadata, spec }) => ({
    metadata: { name: metadata?.name, labels: metadata?.labels },
    spec: {
      accessModes: spec?.accessModes,
      storageClassName: spec?.storageClassName,
      resources: spec?.resources,
    },
  }));
}

/** Applies a component's Secret and StatefulSet. Its pods restart when the Secret or `epoch` changes. */
export async function ensureWorkload(
  { plan, objects }: StepContext,
  component: Component,
  workload: Workload,
  epoch?: string,
): Promise<RunningSet> {
  const metadata = hostMetadata(plan, component);
  const existing = secretFiles(
    await objects.find<V1Secret>(Kinds.Secret, metadata),
  );
  const files = {
    ...workload.files,
    ...(await certificateFiles(workload.certificates, existing)),
  };
  await objects.ensure(secretManifest(metadata, files));
  const existingClaims = claimsOf(
    await objects.find<V1StatefulSet>(Kinds.StatefulSet, metadata),
  );
  return objects.ensure(
    statefulSet({
      component,
      plan,
      workload,
      configHash: hashOf([files, epoch]),
      existingClaims,
    }),
  );
}

export function podOf(
  { plan, objects }: StepContext,
  component: Component,
  ordinal: number,
): Promise<Stored<V1Pod> | undefined> {
  return objects.get<V1Pod>(Kinds.Pod, {
    name: podName(component, ordinal),
    namespace: plan.namespace,
  });
}

/** Undefined once every pod is ready on the current template. */
export async function workloadTrouble(
  context: StepContext,
  component: Component,
  set: RunningSet,
): Promise<Waiting | undefined> {
  const { plan, objects } = context;
  const observed = set.status?.observedGeneration === set.metadata.generation;
  let replacing: Waiting | undefined;
  for (let ordinal = 0; ordinal < (set.spec?.replicas ?? 0); ordinal++) {
    const name = podName(component, ordinal);
    const pod = await podOf(context, component, ordinal);
    if (!pod) {
      return withLatestWarning(
        objects.client,
        set,
        waiting(
          'PodMissing',
          `Waiting for the host to create the pod ${name}.`,
        ),
      );
    }
    const current =
      observed &&
      pod.metadata.labels?.['controller-revision-hash'] ===
        set.status?.updateRevision;
    if (!current || pod.metadata.deletionTimestamp) {
      // Another pod may be what holds this one up.
      replacing ??= waiting(
        'PodPending',
        `Waiting for an up-to-date pod ${name}.`,
      );
    } else if (!hasCondition(pod, 'Ready')) {
      const claimName = {
        name: `${DATA_VOLUME}-${name}`,
        namespace: plan.namespace,
      };
      return diagnosePod(
        objects.client,
        pod,
        await objects.get<V1PersistentVolumeClaim>(
          Kinds.PersistentVolumeClaim,
          claimName,
        ),
      );
    }
  }
  return replacing;
}
