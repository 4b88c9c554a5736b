import type {
  ContainerDetails,
  EventRow,
  PodDetails,
  PodName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds } from '../../kube/objects';
import { clipped, listOf, optionalTime } from '../../util/untrusted';
import { conditionsSchema } from './conditions';
import { readTable, readTableRow, TableRow } from '../../tenant/readTable';
import {
  EVENT_TABLE,
  MAX_MESSAGE_LENGTH,
  metadata,
  toPodRow,
  word,
} from './views';

const DEFAULT_CONTAINER = 'kubectl.kubernetes.io/default-container';
// A static pod's Events name this in place of its UID.
const MIRRORED_UID = 'kubernetes.io/config.mirror';
const MAX_CONTAINERS = 100;
const MAX_EVENTS = 50;

export interface FoundPod {
  details: Omit<PodDetails, 'events'>;
  /** The container that kubectl would take. */
  defaultContainer?: string;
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

function describeContainers(
  type: ContainerDetails['type'],
  declared: z.infer<typeof containers>,
  reported: z.infer<typeof statuses> = [],
): ContainerDetails[] {
  return declared.map(({ name, image }) => {
    const status = reported.find(other => other.name === name);
    return {
      name,
      type,
      image,
      ready: status?.ready ?? false,
      restarts: status?.restartCount ?? 0,
      ...(status?.state ?? { state: 'Waiting' }),
      previous: status?.lastState,
    };
  });
}

function toFoundPod(row: TableRow<z.infer<typeof podSchema>>): FoundPod {
  const {
    spec,
    status,
    metadata: { annotations, uid },
  } = row.object;
  const preferred = spec.containers.find(
    ({ name }) => name === annotations?.[DEFAULT_CONTAINER],
  );
  return {
    details: {
      ...toPodRow(row),
      containers: [
        ...describeContainers(
          'init',
          spec.initContainers,
          status?.initContainerStatuses,
        ),
        ...describeContainers(
          'main',
          spec.containers,
          status?.containerStatuses,
        ),
        ...describeContainers(
          'ephemeral',
          spec.ephemeralContainers,
          status?.ephemeralContainerStatuses,
        ),
      ],
      conditions: status?.conditions ?? [],
    },
    defaultContainer: (preferred ?? spec.containers[0])?.name,
    uidInEvents: annotations?.[MIRRORED_UID] ?? uid,
  };
}

/** Undefined if there is no such pod. */
export function readPod(
  client: KubeClient,
  name: PodName,
): Promise<FoundPod | undefined> {
  return readTableRow(
    client,
    {
      name: 'pod',
      type: Kinds.Pod,
      include: 'Object',
      objectSchema: podSchema,
      toRow: toFoundPod,
    },
    name,
  );
}

/** The newest first, and none of an earlier pod of that name. */
export async function readPodEvents(
  client: KubeClient,
  { details, uidInEvents }: FoundPod,
): Promise<EventRow[]> {
  // An annotation is free text, which must not add terms to the selector.
  const uid = uidInEvents.replace(/[\\,=]/g, '\\$&');
  const events = await readTable(
    client,
    {
      ...EVENT_TABLE,
      selectors: { fieldSelector: `involvedObject.uid=${uid}` },
    },
    details.namespace,
  );
  return events
    .sort((a, b) => Date.parse(b.lastSeenAt) - Date.parse(a.lastSeenAt))
    .slice(0, MAX_EVENTS);
}
