// The rules of kstatus (sigs.k8s.io/cli-utils). Where kstatus would call something current that does not
// work yet, such as a running Job or a load balancer without an address, these rules are stricter.

import { SERVED_GENERATION_ANNOTATION } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { groupKind, type ResourceType } from '../../../kube/objects';
import { type Condition, conditionOf, type Live, timeOf } from './Live';
import { failed, pending, READY, type Verdict } from './Verdict';

type Rule = (live: Live, changedAt: number) => Verdict;

const UNSEEN = pending('Its controller has not seen the change.');
// The conditions that stand for readiness in kinds that have no `Ready`, such as APIService and Gateway.
const LIKE_READY = ['Available', 'Accepted', 'Programmed'];

function wordsOf({ type, status, reason, message }: Condition): string {
  return message || reason || `${type} is ${status}.`;
}

function pods(
  live: Live,
  wanted: number,
  counts: { all: number; updated: number; available: number },
): Verdict {
  // Some strategies leave pods on the old template on purpose.
  const { type, rollingUpdate } = live.spec.updateStrategy;
  const leftAsTheyAre = type === 'OnDelete' ? wanted : rollingUpdate.partition;
  const done = Math.min(counts.updated + leftAsTheyAre, counts.available);
  if (done < wanted) {
    const refusal = conditionOf(live, 'ReplicaFailure');
    const paused = live.spec.paused ? ' It is paused.' : '';
    const progress = `${done} of ${wanted} pods are up to date and available.`;
    return pending(refusal ? wordsOf(refusal) : progress + paused);
  }
  if (live.status.observedGeneration === undefined) {
    return UNSEEN;
  }
  return counts.all > wanted ? pending('Old pods have yet to go.') : READY;
}

function replicas(live: Live, changedAt: number): Verdict {
  const { status, spec } = live;
  const overdue = status.conditions.find(
    ({ reason, lastTransitionTime }) =>
      reason === 'ProgressDeadlineExceeded' &&
      timeOf(lastTransitionTime) >= changedAt,
  );
  return overdue
    ? failed(wordsOf(overdue))
    : pods(live, spec.replicas, {
        all: status.replicas,
        updated: status.updatedReplicas,
        available: status.availableReplicas,
      });
}

function uniformReplicas(live: Live): Verdict {
  const { replicas: all, availableReplicas: available } = live.status;
  return pods(live, live.spec.replicas, { all, updated: all, available });
}

function addressed(live: Live, giver: string): Verdict {
  return live.status.loadBalancer.ingress.length > 0
    ? READY
    : pending(`It has no address. No ${giver} has given it one.`);
}

const BY_KIND: Record<string, Rule | undefined> = {
  'Deployment.apps': replicas,
  'StatefulSet.apps': replicas,
  'ReplicaSet.apps': uniformReplicas,
  ReplicationController: uniformReplicas,
  'DaemonSet.apps': live =>
    pods(live, live.status.desiredNumberScheduled, {
      all: live.status.desiredNumberScheduled,
      updated: live.status.updatedNumberScheduled,
      available: live.status.numberAvailable,
    }),
  'Job.batch': live => {
    const failure =
      conditionOf(live, 'Failed') ?? conditionOf(live, 'FailureTarget');
    if (failure) {
      return failed(wordsOf(failure));
    }
    return conditionOf(live, 'Complete')
      ? READY
      : pending(
          live.spec.suspend ? 'It is suspended.' : 'It has not completed.',
        );
  },
  Pod: live => {
    const { phase } = live.status;
    if (phase === 'Failed') {
      return failed('It has failed.');
    }
    return conditionOf(live, 'Ready') || phase === 'Succeeded'
      ? READY
      : pending(`It is ${phase}, and not ready.`);
  },
  PersistentVolumeClaim: ({ status: { phase } }) => {
    if (phase === 'Lost') {
      return failed('Its volume is lost.');
    }
    return phase === 'Bound' ? READY : pending('It is not bound.');
  },
  Service: live =>
    live.spec.type === 'LoadBalancer'
      ? addressed(live, 'load balancer')
      : READY,
  'Ingress.networking.k8s.io': live => {
    const { annotations, generation } = live.metadata;
    const served = annotations[SERVED_GENERATION_ANNOTATION] ?? generation;
    return Number(served) === generation
      ? addressed(live, 'ingress controller')
      : pending("The host's gateway has not seen its change.");
  },
  'CustomResourceDefinition.apiextensions.k8s.io': live => {
    const clash = conditionOf(live, 'NamesAccepted', 'False');
    if (clash) {
      return failed(wordsOf(clash));
    }
    return conditionOf(live, 'Established')
      ? READY
      : pending('It is not served yet.');
  },
  'APIService.apiregistration.k8s.io': live =>
    live.status.conditions.length > 0 ? byConditions(live) : UNSEEN,
};

function byConditions(live: Live): Verdict {
  const { conditions } = live.status;
  const failure = conditionOf(live, 'Failed');
  const ready = conditions.filter(({ type }) => type === 'Ready');
  const deciding =
    ready.length > 0
      ? ready
      : conditions.filter(({ type }) => LIKE_READY.includes(type));
  if ([...deciding, failure].some(each => isStale(live, each))) {
    return UNSEEN;
  }
  if (failure) {
    return failed(wordsOf(failure));
  }
  const unmet = deciding.find(({ status }) => status !== 'True');
  return unmet ? pending(wordsOf(unmet)) : READY;
}

function isStale(
  { metadata: { generation } }: Live,
  report: { observedGeneration?: number } | undefined,
): boolean {
  return (
    generation > 0 && (report?.observedGeneration ?? generation) < generation
  );
}

/** Whether the controller's status is about the object as it is now. */
export function isObserved(live: Live): boolean {
  return !isStale(live, live.status);
}

/** How ready an object is, by its own status. A deadline that it missed before `changedAt` no longer counts, since that change may have mended it. */
export function judge(
  type: ResourceType,
  live: Live | undefined,
  changedAt: number = 0,
): Verdict {
  if (!live) {
    return pending('It does not exist.');
  }
  if (live.metadata.deletionTimestamp) {
    return pending('It is being deleted.');
  }
  if (!isObserved(live)) {
    return UNSEEN;
  }
  const reconciling = conditionOf(live, 'Reconciling');
  const stalled = conditionOf(live, 'Stalled');
  if (stalled) {
    return failed(wordsOf(stalled));
  }
  return reconciling
    ? pending(wordsOf(reconciling))
    : (BY_KIND[groupKind(type)] ?? byConditions)(live, changedAt);
}
