import fc from 'fast-check';
import { judge } from './judge';
import { toLive } from './Live';

const METADATA = {
  name: 'a',
  namespace: 'shop',
  uid: 'u',
  resourceVersion: '1',
  creationTimestamp: '2027-01-01T00:00:00Z',
};
const KINDS = {
  Deployment: 'apps/v1',
  StatefulSet: 'apps/v1',
  DaemonSet: 'apps/v1',
  Job: 'batch/v1',
  Pod: 'v1',
  PersistentVolumeClaim: 'v1',
  CustomResourceDefinition: 'apiextensions.k8s.io/v1',
  ReplicaSet: 'apps/v1',
  Ingress: 'networking.k8s.io/v1',
  APIService: 'apiregistration.k8s.io/v1',
  Service: 'v1',
  Till: 'example.com/v1',
};
type Kind = keyof typeof KINDS;

const written = (kind: Kind, apiVersion = KINDS[kind]) => ({
  apiVersion,
  kind,
  plural: 'things',
});
const stateOf = (type: ReturnType<typeof written>, found?: object) =>
  judge(type, found && toLive(found));

/** In its second generation. */
function live(status: unknown, spec: unknown = { replicas: 2 }) {
  return { metadata: { ...METADATA, generation: 2 }, spec, status };
}

const condition = (type: string, status = 'True', reason?: string) => ({
  conditions: [{ type, status, reason, message: 'It says why.' }],
});
const ROLLED = {
  observedGeneration: 2,
  replicas: 2,
  updatedReplicas: 2,
  availableReplicas: 2,
};
const SPREAD = {
  observedGeneration: 2,
  desiredNumberScheduled: 3,
  updatedNumberScheduled: 3,
  numberAvailable: 3,
};
const ADDRESSED = { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } };
const STUCK = condition('Progressing', 'False', 'ProgressDeadlineExceeded');

describe('judge', () => {
  it.each([
    ['1', 'Pending'],
    ['2', 'Ready'],
  ])(
    'takes an Ingress whose address is for generation %s as %s',
    (served, state) => {
      const ingress = live(ADDRESSED);
      const annotations = { 'edgecluster.dev/served-generation': served };

      expect(
        stateOf(written('Ingress'), {
          ...ingress,
          metadata: { ...ingress.metadata, annotations },
        }).state,
      ).toBe(state);
    },
  );

  it.each<[Kind, string, unknown, string | undefined]>([
    ['Deployment', 'Ready', ROLLED, undefined],
    ['Deployment', 'Pending', {}, '0 of 2 pods are up to date and available.'],
    [
      'Deployment',
      'Pending',
      { ...ROLLED, updatedReplicas: 1 },
      '1 of 2 pods are up to date and available.',
    ],
    [
      'Deployment',
      'Failed',
      { ...ROLLED, ...STUCK, availableReplicas: 0 },
      'It says why.',
    ],
    ['StatefulSet', 'Ready', ROLLED, undefined],
    [
      'StatefulSet',
      'Pending',
      { ...ROLLED, availableReplicas: 1 },
      '1 of 2 pods are up to date and available.',
    ],
    ['DaemonSet', 'Ready', SPREAD, undefined],
    [
      'DaemonSet',
      'Pending',
      { ...SPREAD, numberAvailable: 2 },
      '2 of 3 pods are up to date and available.',
    ],
    ['Job', 'Ready', condition('Complete'), undefined],
    ['Job', 'Pending', condition('Failed', 'False'), 'It has not completed.'],
    ['Job', 'Failed', condition('Failed'), 'It says why.'],
    ['Pod', 'Ready', { phase: 'Running', ...condition('Ready') }, undefined],
    ['Pod', 'Ready', { phase: 'Succeeded' }, undefined],
    [
      'Pod',
      'Pending',
      { phase: 'Running', ...condition('Ready', 'False') },
      'It is Running, and not ready.',
    ],
    ['Pod', 'Failed', { phase: 'Failed' }, 'It has failed.'],
    ['PersistentVolumeClaim', 'Ready', { phase: 'Bound' }, undefined],
    [
      'PersistentVolumeClaim',
      'Pending',
      { phase: 'Pending' },
      'It is not bound.',
    ],
    ['CustomResourceDefinition', 'Ready', condition('Established'), undefined],
    [
      'CustomResourceDefinition',
      'Pending',
      { conditions: null },
      'It is not served yet.',
    ],
    [
      'CustomResourceDefinition',
      'Failed',
      condition('NamesAccepted', 'False'),
      'It says why.',
    ],
    [
      'PersistentVolumeClaim',
      'Failed',
      { phase: 'Lost' },
      'Its volume is lost.',
    ],
    [
      'ReplicaSet',
      'Ready',
      { ...ROLLED, updatedReplicas: undefined },
      undefined,
    ],
    ['ReplicaSet', 'Pending', condition('ReplicaFailure'), 'It says why.'],
    ['Service', 'Ready', {}, undefined],
    ['Ingress', 'Ready', ADDRESSED, undefined],
    [
      'Ingress',
      'Pending',
      { loadBalancer: {} },
      'It has no address. No ingress controller has given it one.',
    ],
    ['APIService', 'Ready', condition('Available'), undefined],
    ['APIService', 'Pending', condition('Available', 'False'), 'It says why.'],
    ['APIService', 'Pending', {}, 'Its controller has not seen the change.'],
    ['Till', 'Failed', condition('Stalled'), 'It says why.'],
    ['Till', 'Failed', condition('Failed'), 'It says why.'],
    ['Till', 'Pending', condition('Reconciling'), 'It says why.'],
    ['Till', 'Pending', condition('Programmed', 'Unknown'), 'It says why.'],
    [
      'Till',
      'Pending',
      { observedGeneration: 1, ...condition('Stalled') },
      'Its controller has not seen the change.',
    ],
    [
      'Till',
      'Pending',
      {
        conditions: [{ type: 'Ready', status: 'True', observedGeneration: 1 }],
      },
      'Its controller has not seen the change.',
    ],
    ['Till', 'Ready', undefined, undefined],
    ['Till', 'Ready', condition('Ready'), undefined],
    ['Till', 'Pending', condition('Ready', 'Unknown'), 'It says why.'],
    [
      'Till',
      'Pending',
      { observedGeneration: 1, ...condition('Ready') },
      'Its controller has not seen the change.',
    ],
  ])('calls a %s %s with %j', (kind, state, status, message) => {
    expect(stateOf(written(kind), live(status))).toEqual({
      state,
      message,
    });
  });

  it.each<[string, Kind, object]>([
    ['the last generation', 'Deployment', { ...ROLLED, observedGeneration: 1 }],
    [
      "the last generation's failure",
      'Deployment',
      { ...ROLLED, ...STUCK, observedGeneration: 1 },
    ],
    [
      'an old pod that is the available one',
      'Deployment',
      { ...ROLLED, replicas: 3 },
    ],
    ['the last generation', 'DaemonSet', { ...SPREAD, observedGeneration: 1 }],
  ])(
    'is not misled by %s of a %s, nor says that all is done',
    (_what, kind, status) => {
      const { state, message } = stateOf(written(kind), live(status));
      expect(state).toBe('Pending');
      expect(message).not.toMatch(/(\d) of \1 pods/);
    },
  );

  it.each([
    ['is replaced only when deleted', { type: 'OnDelete' }, 0],
    [
      'has a partition',
      { type: 'RollingUpdate', rollingUpdate: { partition: 1 } },
      1,
    ],
  ])(
    'does not wait for pods that will not be updated, when a StatefulSet %s',
    (_what, updateStrategy, updatedReplicas) => {
      const set = live(
        { ...ROLLED, updatedReplicas },
        { replicas: 2, updateStrategy },
      );
      expect(stateOf(written('StatefulSet'), set).state).toBe('Ready');
    },
  );

  it.each([
    [
      'Ready',
      'a Deployment of no pods',
      written('Deployment'),
      live({ observedGeneration: 2 }, { replicas: 0 }),
    ],
    [
      'Ready',
      "another group's Job",
      written('Job', 'example.com/v1'),
      live({}),
    ],
    [
      'Ready',
      'an object with only metadata',
      written('Till'),
      { metadata: METADATA },
    ],
    [
      'Pending',
      'what is being deleted',
      written('Till'),
      {
        metadata: {
          ...METADATA,
          deletionTimestamp: METADATA.creationTimestamp,
        },
      },
    ],
    [
      'Pending',
      'a load balancer without an address',
      written('Service'),
      live({}, { type: 'LoadBalancer' }),
    ],
    [
      'Ready',
      'a load balancer with one',
      written('Service'),
      live(ADDRESSED, { type: 'LoadBalancer' }),
    ],
    ['Pending', 'what does not exist', written('Till'), undefined],
  ])('gives %s for %s', (state, _what, object, found) => {
    expect(stateOf(object, found).state).toBe(state);
  });

  it('gives a short answer, whatever a status holds', () => {
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constant([
        { type: 'Ready', status: 'False', message: 'a'.repeat(1000) },
      ]),
    );
    const field = fc.constantFrom(
      'conditions',
      'phase',
      ...Object.keys(ROLLED),
    );
    fc.assert(
      fc.property(
        fc.constantFrom(...(Object.keys(KINDS) as Kind[])),
        fc.oneof(value, fc.dictionary(field, value)),
        value,
        (kind, status, spec) => {
          const { message = '' } = stateOf(written(kind), live(status, spec));
          expect(message.length).toBeLessThanOrEqual(300);
        },
      ),
      { seed: 1, numRuns: 500 },
    );
  });
});
