import type {
  V1PersistentVolumeClaim,
  V1Secret,
  V1StatefulSet,
} from '@kubernetes/client-node';
import type { Workload } from '../../distributions/Distribution';
import {
  disruptionBudget,
  hostMetadata,
  statefulSet,
} from '../../distributions/common/statefulSet';
import { Kinds } from '../../kube/objects';
import { Files, secretFiles, secretManifest } from '../../kube/secrets';
import { Component, podName } from '../../model/names';
import { certificateFiles, expiryOf } from '../../pki/certificates';
import { hashOf } from '../../util/json';
import { changing, type NotReady, waiting } from '../results';
import { diagnosePod, withLatestWarning } from './diagnose';
import { volumeClaimsOf, PodState, StatefulSet } from './pods';
import { StepContext } from '../Step';

/** Leaves out what the API server adds, so that the manifest is the same as when it was first applied. */
function claimTemplatesOf(
  set: StatefulSet | undefined,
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

/** Applies a component's Secret, and returns the certificates in it. */
export async function ensureFiles(
  { plan, objects }: StepContext,
  component: Component,
  workload: Workload,
): Promise<Files> {
  const metadata = hostMetadata(plan, component);
  const certificates = await certificateFiles(
    workload.certificates,
    secretFiles(await objects.find<V1Secret>(Kinds.Secret, metadata)),
  );
  const files = { ...workload.files, ...certificates };
  await objects.ensure(secretManifest(metadata, files));
  return certificates;
}

/** Applies a component's Secret and StatefulSet. Its pods are outdated when the Secret or `epoch` changes. */
export async function ensureWorkload(
  context: StepContext,
  component: Component,
  workload: Workload,
  epoch?: unknown,
): Promise<{ set: StatefulSet; certificatesExpireAt: number }> {
  const { plan, objects } = context;
  const metadata = hostMetadata(plan, component);
  const certificates = await ensureFiles(context, component, workload);
  const expiries = Object.keys(workload.certificates).map(name =>
    expiryOf(certificates[`${name}.crt`]),
  );
  const existingClaims = claimTemplatesOf(
    await objects.find<V1StatefulSet>(Kinds.StatefulSet, metadata),
  );
  const needs = [workload.reloadsCertificates || certificates, epoch];
  const set = await objects.ensure<V1StatefulSet>(
    statefulSet({
      component,
      plan,
      workload,
      configHash: hashOf(workload.files),
      needsHash: hashOf(needs),
      existingClaims,
    }),
  );
  return { set, certificatesExpireAt: Math.min(...expiries) };
}

/** A lone pod gets no budget, which would block every drain of its node. */
export async function ensureBudget(
  { plan, objects }: StepContext,
  component: Component,
  set: StatefulSet,
): Promise<void> {
  const budget = disruptionBudget(plan, component);
  await ((set.spec?.replicas ?? 0) > 1
    ? objects.ensure(budget)
    : objects.remove(budget.type, budget.metadata));
}

/** Says why one of these pods is not ready on the current template. Undefined once all are. */
export async function workloadTrouble(
  context: StepContext,
  component: Component,
  set: StatefulSet,
  states: PodState[],
): Promise<NotReady | undefined> {
  const { client } = context.objects;
  let replacing: NotReady | undefined;
  for (const { ordinal, pod, isReady, template } of states) {
    const name = podName(component, ordinal);
    if (!pod) {
      return withLatestWarning(
        client,
        set,
        waiting(
          'PodMissing',
          `Waiting for the host to create the pod ${name}.`,
        ),
      );
    }
    if (template !== 'current') {
      // This pod may be waiting for a later one, whose own cause then says more.
      replacing = changing(
        'PodPending',
        `Waiting for an up-to-date pod ${name}.`,
      );
    } else if (pod.metadata.deletionTimestamp) {
      return waiting('PodStopping', `The pod ${name} is stopping.`);
    } else if (!isReady) {
      const claims = await volumeClaimsOf(context, component);
      return diagnosePod(client, pod, claims.get(ordinal));
    }
  }
  return replacing;
}
