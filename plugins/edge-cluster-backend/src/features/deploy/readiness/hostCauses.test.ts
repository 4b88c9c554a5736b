import { loopbackTenants } from '../../../__testUtils__/LoopbackTenant';
import { Kinds } from '../../../kube/objects';
import { RETRY_MS } from './Circumstances';
import { Readiness } from './Readiness';

// What a syncer reports of its host, at ages that a real cluster takes minutes to reach.

const tenantThat = loopbackTenants();
const ago = (seconds: number) =>
  new Date(Date.now() - seconds * 1000).toISOString();
const TYPES = {
  pods: Kinds.Pod,
  persistentvolumeclaims: Kinds.PersistentVolumeClaim,
  ingresses: {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    plural: 'ingresses',
  },
};

interface Scene {
  /** The pod's PodScheduled condition: its reason, its message and its age. */
  held?: [string, string, number];
  /** An Event: the object that it is about, its reason, its message and its age. */
  event?: [keyof typeof TYPES, string, string, number];
  cameOnce?: boolean;
  isAnotherPodStopping?: boolean;
  ingressChanged?: number;
}

async function stateOf(plural: keyof typeof TYPES, scene: Scene) {
  const [reason, message, age = 0] = scene.held ?? [];
  const [uid, eventReason, eventMessage, eventAge = 0] = scene.event ?? [];
  const held = { type: 'PodScheduled', status: reason ? 'False' : 'True' };
  const pod = {
    metadata: { name: 'app', uid: 'pods' },
    spec: { volumes: [{ persistentVolumeClaim: { claimName: 'app' } }] },
    status: {
      phase: 'Pending',
      conditions: [{ ...held, reason, message, lastTransitionTime: ago(age) }],
    },
  };
  const stopping = {
    metadata: { name: 'old', uid: 'old', deletionTimestamp: ago(-10) },
  };
  const claim = {
    metadata: { name: 'app', uid: 'persistentvolumeclaims' },
    status: { phase: 'Pending' },
  };
  const event = {
    involvedObject: { uid },
    reason: eventReason,
    message: eventMessage,
    firstTimestamp: ago(eventAge),
    lastTimestamp: ago(scene.cameOnce ? eventAge : 0),
  };
  const type = eventReason === 'TriggeredScaleUp' ? 'Normal' : 'Warning';
  const answers: Record<string, object> = {
    'pods/app': pod,
    pods: { items: scene.isAnotherPodStopping ? [pod, stopping] : [pod] },
    'persistentvolumeclaims/app': claim,
    persistentvolumeclaims: { items: [claim] },
    'ingresses/app': {
      metadata: {
        uid: 'ingresses',
        generation: scene.ingressChanged ? 2 : 1,
        managedFields: [{ time: ago(scene.ingressChanged ?? 0) }],
      },
    },
    [`eventstype=${type}`]: { items: [event] },
  };
  const { client } = await tenantThat(
    ({ pathname, searchParams }) =>
      answers[
        pathname.split('shop/')[1] + (searchParams.get('fieldSelector') ?? '')
      ] ?? { items: [] },
  );
  const metadata = { name: 'app', namespace: 'shop' };
  const objects = [{ type: TYPES[plural], metadata }];
  const options = { schedulingMs: RETRY_MS };
  const [found] = await new Readiness(client, objects, options).read();
  return `${found.state}: ${found.message}`;
}

const QUOTA = 'exceeded quota: pods';
const FULL = '0/1 nodes are available: 1 Insufficient cpu.';
const failedToProvision = (message: string, age: number): Scene => ({
  event: ['persistentvolumeclaims', 'ProvisioningFailed', message, age],
});
const notServed = (age: number): Scene => ({
  event: ['ingresses', 'NotServed', 'No listener', age],
});

it.each<[keyof typeof TYPES, Scene, RegExp]>([
  ['pods', { held: ['Refused', 'No hostPath', 0] }, /^Failed.*No hostPath/],
  ['pods', { held: ['Unschedulable', QUOTA, 5] }, /^Pending.*quota/],
  ['pods', { held: ['Unschedulable', QUOTA, 25] }, /^Failed.*quota/],
  [
    'pods',
    { held: ['Unschedulable', QUOTA, 25], isAnotherPodStopping: true },
    /^Pending.*quota/,
  ],
  ['pods', { held: ['Unschedulable', FULL, 25] }, /^Failed.*Insufficient/],
  [
    'pods',
    {
      held: ['Unschedulable', FULL, 25],
      event: ['pods', 'TriggeredScaleUp', '1->2', 15],
    },
    /^Pending.*Insufficient/,
  ],
  ['pods', failedToProvision(QUOTA, 25), /^Failed.*claim app.*quota/],
  ['persistentvolumeclaims', failedToProvision(QUOTA, 5), /^Pending.*quota/],
  ['persistentvolumeclaims', failedToProvision(QUOTA, 25), /^Failed.*quota/],
  [
    'persistentvolumeclaims',
    failedToProvision('code = DeadlineExceeded', 90),
    /^Pending.*Deadline/,
  ],
  [
    'persistentvolumeclaims',
    { event: ['persistentvolumeclaims', 'VolumeReused', 'Old data', 90] },
    /^Pending: It is not bound\.$/,
  ],
  ['ingresses', {}, /^Pending: It has no address/],
  [
    'persistentvolumeclaims',
    { ...failedToProvision(QUOTA, 25), cameOnce: true },
    /^Pending/,
  ],
  [
    'ingresses',
    { event: ['ingresses', 'NoGateway', 'No URL', 0] },
    /^Ready: No URL/,
  ],
  ['ingresses', notServed(0), /^Pending: No listener/],
  ['ingresses', { ...notServed(60), ingressChanged: 2 }, /^Pending/],
  ['ingresses', { ...notServed(60), ingressChanged: 25 }, /^Failed/],
])('judges one of the %s with %j as %s', async (plural, scene, verdict) => {
  expect(await stateOf(plural, scene)).toMatch(verdict);
});
