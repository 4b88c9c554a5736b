import type { AppliedManifests } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { KubeObject, Manifest } from '../../../kube/objects';
import { clip } from '../../../util/clip';
import { isRecord } from '../../../util/json';
import { checked, listOf } from '../../../util/untrusted';

export type ObjectState = AppliedManifests['objects'][number];
type Verdict = Pick<ObjectState, 'state' | 'message'>;

const count = z.number().catch(0);
const liveSchema = z.object({
  metadata: z.object({ generation: count }),
  spec: z
    .object({
      replicas: count,
      updateStrategy: z
        .object({
          type: z.string().optional(),
          rollingUpdate: z.object({ partition: count }).optional(),
        })
        .optional()
        .catch(undefined),
    })
    .catch({ replicas: 0 }),
  status: z.preprocess(
    status => (isRecord(status) ? status : {}),
    z.object({
      observedGeneration: z.number().optional().catch(undefined),
      phase: z.string().catch(''),
      conditions: listOf(
        z.object({
          type: z.string(),
          status: z.string(),
          reason: z.string().nullish(),
          message: z.string().nullish(),
        }),
      ).catch([]),
      replicas: count,
      updatedReplicas: count,
      availableReplicas: count,
      desiredNumberScheduled: count,
      updatedNumberScheduled: count,
      numberAvailable: count,
    }),
  ),
});
type Live = z.infer<typeof liveSchema>;

const READY: Verdict = { state: 'Ready' };
const pending = (message: string): Verdict => ({ state: 'Pending', message });
const failed = (message?: string | null): Verdict => ({
  state: 'Failed',
  message: message ?? 'It has failed.',
});

const UNSEEN = pending('Its controller has not seen the change.');

function isTrue({ status }: Live, type: string): boolean {
  return status.conditions.some(
    each => each.type === type && each.status === 'True',
  );
}

function pods(
  { metadata, spec, status }: Live,
  wanted: number,
  counts: { all: number; updated: number; available: number },
): Verdict {
  // Some strategies leave pods on the old template on purpose.
  const { type, rollingUpdate } = spec.updateStrategy ?? {};
  const leftAsTheyAre =
    type === 'OnDelete' ? wanted : rollingUpdate?.partition ?? 0;
  const done = Math.min(counts.updated + leftAsTheyAre, counts.available);

  if (done < wanted) {
    return pending(`${done} of ${wanted} pods are up to date and available.`);
  }
  if (status.observedGeneration !== metadata.generation) {
    return UNSEEN;
  }
  return counts.all > wanted ? pending('Old pods have yet to go.') : READY;
}

function replicas(live: Live): Verdict {
  const { status, spec, metadata } = live;
  const stuck = status.conditions.find(
    ({ reason }) => reason === 'ProgressDeadlineExceeded',
  );
  if (stuck && status.observedGeneration === metadata.generation) {
    return failed(stuck.message);
  }
  return pods(live, spec.replicas, {
    all: status.replicas,
    updated: status.updatedReplicas,
    available: status.availableReplicas,
  });
}

const BY_KIND: Record<string, ((live: Live) => Verdict) | undefined> = {
  'apps/v1 Deployment': replicas,
  'apps/v1 StatefulSet': replicas,
  'apps/v1 DaemonSet': live =>
    pods(live, live.status.desiredNumberScheduled, {
      all: live.status.desiredNumberScheduled,
      updated: live.status.updatedNumberScheduled,
      available: live.status.numberAvailable,
    }),
  'batch/v1 Job': live => {
    if (isTrue(live, 'Failed')) {
      return failed(
        live.status.conditions.find(({ type }) => type === 'Failed')?.message,
      );
    }
    return isTrue(live, 'Complete') ? READY : pending('It has not completed.');
  },
  'v1 Pod': live => {
    if (live.status.phase === 'Failed') {
      return failed();
    }
    return isTrue(live, 'Ready') || live.status.phase === 'Succeeded'
      ? READY
      : pending(`It is ${live.status.phase}, and not ready.`);
  },
  'v1 PersistentVolumeClaim': live =>
    live.status.phase === 'Bound' ? READY : pending('It is not bound.'),
  'apiextensions.k8s.io/v1 CustomResourceDefinition': live =>
    isTrue(live, 'Established') ? READY : pending('It is not served yet.'),
};

/** Any other kind is ready unless its `Ready` condition or its `observedGeneration` says otherwise. */
function byConvention({ metadata, status }: Live): Verdict {
  if (
    (status.observedGeneration ?? metadata.generation) < metadata.generation
  ) {
    return UNSEEN;
  }
  const ready = status.conditions.find(({ type }) => type === 'Ready');
  return !ready || ready.status === 'True'
    ? READY
    : pending(ready.message ?? 'It is not ready.');
}

export function stateOf(
  { type, metadata }: Manifest,
  live: KubeObject | undefined,
): ObjectState {
  const { apiVersion, kind } = type;
  const verdict = live
    ? (BY_KIND[`${apiVersion} ${kind}`] ?? byConvention)(
        checked(liveSchema, live, kind),
      )
    : pending('It does not exist.');
  return {
    apiVersion,
    kind,
    name: metadata.name,
    namespace: metadata.namespace,
    ...verdict,
    message: verdict.message && clip(verdict.message, 300),
  };
}
