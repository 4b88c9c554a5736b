import type {
  V1Container,
  V1NodeSelectorTerm,
  V1PodSpec,
} from '@kubernetes/client-node';
import { podFits, WorkerShape } from './podFits';

const UNSEEN: WorkerShape = { labels: { 'kubernetes.io/os': 'linux' } };
const SEEN: WorkerShape = {
  labels: { ...UNSEEN.labels, 'kubernetes.io/arch': 'amd64' },
  allocatable: { cpu: '2', memory: '1Gi', 'example.com/gpu': '1' },
};

const asking = (requests: Record<string, string>): V1Container => ({
  name: 'a',
  resources: { requests },
});
const cpu = (amount: string) => asking({ cpu: amount });
const sidecar = (amount: string) => ({
  ...cpu(amount),
  restartPolicy: 'Always',
});
const term = (key: string, operator: string, ...values: string[]) => ({
  matchExpressions: [{ key, operator, values }],
});
const requiring = (...nodeSelectorTerms: V1NodeSelectorTerm[]) => ({
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms },
    },
  },
});

describe('podFits', () => {
  it.each<[string, boolean, boolean, Partial<V1PodSpec>]>([
    ['nothing', true, true, {}],
    ['all the CPU', true, true, { containers: [cpu('1500m'), cpu('0.5')] }],
    ['more CPU', false, true, { containers: [cpu('1'), cpu('1001m')] }],
    [
      'more memory',
      false,
      true,
      { containers: [asking({ memory: '1025Mi' })] },
    ],
    [
      'a device that workers have',
      true,
      false,
      { containers: [asking({ 'example.com/gpu': '1' })] },
    ],
    [
      'another device',
      false,
      false,
      { containers: [asking({ 'example.com/fpga': '1' })] },
    ],
    [
      'all the CPU in turns',
      true,
      true,
      { containers: [cpu('2')], initContainers: [cpu('2'), cpu('2')] },
    ],
    ['more CPU to start', false, true, { initContainers: [cpu('3')] }],
    [
      'more CPU with a sidecar',
      false,
      true,
      { containers: [cpu('2')], initContainers: [sidecar('1')] },
    ],
    ['Linux', true, true, { nodeSelector: UNSEEN.labels }],
    [
      'Windows',
      false,
      false,
      { nodeSelector: { 'kubernetes.io/os': 'windows' } },
    ],
    [
      'another architecture',
      false,
      true,
      { nodeSelector: { 'kubernetes.io/arch': 'arm64' } },
    ],
    ["a device's label", false, false, { nodeSelector: { store: '42' } }],
    [
      'one of two terms',
      true,
      true,
      requiring(term('store', 'Exists'), term('store', 'DoesNotExist')),
    ],
    [
      'the lack of a value',
      true,
      true,
      requiring(term('store', 'NotIn', '42')),
    ],
    [
      'anything but Linux',
      false,
      false,
      requiring(term('kubernetes.io/os', 'NotIn', 'linux')),
    ],
    [
      'a label that every object has',
      false,
      false,
      requiring(term('constructor', 'Exists')),
    ],
    [
      'a node by name',
      false,
      false,
      requiring({
        matchFields: term('metadata.name', 'In', 'till-1').matchExpressions,
      }),
    ],
    ['an empty term', false, false, requiring({})],
  ])(
    'asking for %s: %s of a known worker, %s before any',
    (_what, seen, unseen, fields) => {
      const spec = { containers: [{ name: 'a' }], ...fields };
      expect([podFits(spec, SEEN), podFits(spec, UNSEEN)]).toEqual([
        seen,
        unseen,
      ]);
    },
  );

  it('adds thousandths exactly', () => {
    const containers = [cpu('100m'), cpu('200m')];
    expect(
      podFits({ containers }, { labels: {}, allocatable: { cpu: '300m' } }),
    ).toBe(true);
  });
});
