import type {
  ContainerDetails,
  EventRow,
  PodDetails,
  PodName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds } from '../../kube/objects';
import { fieldValue } from '../../kube/selectors';
import { clipped, listOf, optionalTime } from '../../util/untrusted';
import { readTable, readTableRow, tableSource } from '../../tenant/readTable';
import {
  conditionsSchema,
  EVENT_TABLE,
  MAX_MESSAGE_LENGTH,
  metadata,
  toPodRow,
  word,
} from './tables';

const DEFAULT_CONTAINER = 'kubectl.kubernetes.io/default-container';
// A static pod's Events refer to this annotation's value in place of the pod's UID.
const MIRRORED_UID = 'kubernetes.io/config.mirror';
const MAX_CONTAINERS = 100;
const MAX_EVENTS = 50;

export interface FoundPod {
  details: Omit<PodDetails, 'events'>;
  uidInEvents: string;
}

type Run = NonNullable<ContainerDetails['previous']>;

const cause = {
  reason: word.optional(),
  message: clipped(MAX_MESSAGE_LENGTH).optional(),
};
const runSchema = z
  .object({
    waiting: z.object(cause).optional(),
    running: z.object({ startedAt: optionalTime }).optional(),
    terminated: z
      .object({
        ...cause,
        exitCode: z.int().optional(),
        finishedAt: optionalTime,
      })
      .optional(),
  })
  .transform(({ waiting, running, terminated }): Run | undefined => {
    if (terminated) {
      const { finishedAt, ...rest } = terminated;
      return { state: 'Terminated', ...rest, since: finishedAt };
    }
    return running
      ? { state: 'Running', since: running.startedAt }
      : waiting && { state: 'Waiting', ...waiting };
  })
  .optional();

const containers = listOf(
  z.object({ name: word, image: clipped(512).default('') }),
  MAX_CONTAINERS,
);
const statuses = listOf(
  z.object({
    name: word,
    ready: z.boolean().optional(),
    restartCount: z.int().optional(),
    state: runSchema,
    lastState: runSchema,
  }),
  MAX_CONTAINERS,
);

const podSchema = z.object({
  metadata: metadata.extend({
    uid: word,
    annotations: z
      .object({
        [DEFAULT_CONTAINER]: word.optional(),
        [MIRRORED_UID]: word.optional(),
      })
      .nullish(),
  }),
  spec: z.object({
    initContainers: containers,
    containers,
    ephemeralContainers: containers,
  }),
  status: z
    .object({
      conditions: conditionsSchema,
      initContainerStatuses: statuses,
      containerStatuses: statuses,
      ephemeralContainerStatuses: statuses,
    })
    .optional(),
});

type Pod = z.infer<typeof podSchema>;

function describeContainers({ spec, status }: Pod): ContainerDetails[] {
  const groups = [
    ['init', spec.initContainers, status?.initContainerStatuses],
    ['main', spec.containers, status?.containerStatuses],
    ['ephemeral', spec.ephemeralContainers, status?.ephemeralContainerStatuses],
  ] as const;
  return groups.flatMap(([type, declared, reports]) =>
    declared.map(({ name, image }) => {
      const report = reports?.find(other => other.name === name);
      return {
        name,
        type,
        image,
        ready: report?.ready ?? false,
        restarts: report?.restartCount ?? 0,
        ...(report?.state ?? { state: 'Waiting' }),
        previous: report?.lastState,
      };
    }),
  );
}

const POD_DETAILS = tableSource({
  type: Kinds.Pod,
  include: 'Object',
  objectSchema: podSchema,
  toRow(row): FoundPod {
    const { spec, status } = row.object;
    const { annotations, uid } = row.object.metadata;
    const annotated = spec.containers.find(
      ({ name }) => name === annotations?.[DEFAULT_CONTAINER],
    );
    return {
      details: {
        ...toPodRow(row),
        containers: describeContainers(row.object),
        defaultContainer: (annotated ?? spec.containers[0])?.name,
        conditions: status?.conditions ?? [],
      },
      uidInEvents: annotations?.[MIRRORED_UID] ?? uid,
    };
  },
});

/** Undefined if there is no such pod. */
export function readPod(
  client: KubeClient,
  name: PodName,
): Promise<FoundPod | undefined> {
  return readTableRow(client, POD_DETAILS, name);
}

/** The pod's Events, newest first, without those of an earlier pod of that name. */
export async function readPodEvents(
  client: KubeClient,
  { details, uidInEvents }: FoundPod,
): Promise<EventRow[]> {
  const fieldSelector = `involvedObject.uid=${fieldValue(uidInEvents)}`;
  const source = { ...EVENT_TABLE, selectors: { fieldSelector } };
  return (await readTable(client, source, details.namespace))
    .sort((a, b) => Date.parse(b.lastSeenAt) - Date.parse(a.lastSeenAt))
    .slice(0, MAX_EVENTS);
}
