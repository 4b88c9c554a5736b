import { MEMORY_ANNOTATION } from '../../../distributions/common/workerPod';
import type { StatefulSet } from '../../../engine/workloads/pods';
import { formerMemory } from './formerMemory';
import type { WorkerNode } from './trimNode';

const set = (limits: object, annotations: object = {}) =>
  ({
    spec: {
      template: {
        metadata: { annotations },
        spec: { containers: [{ resources: { limits } }] },
      },
    },
  } as StatefulSet);
const nodes = ['8Gi', '16000000Ki', 'much'].map(
  memory => ({ status: { allocatable: { memory } } } as unknown as WorkerNode),
);

describe('formerMemory', () => {
  it('is that of the largest worker without a limit', () => {
    expect(formerMemory(set({ cpu: '1' }), nodes, {})).toBe('16000000Ki');
  });

  it('is known for an autoscaled cluster that has no worker now', () => {
    expect(
      formerMemory(set({}), [], { workerAllocatable: { memory: '8Gi' } }),
    ).toBe('8Gi');
  });

  it('is none for workers that began with a limit', () => {
    expect(formerMemory(undefined, nodes, {})).toBeUndefined();
    expect(formerMemory(set({ memory: '4Gi' }), nodes, {})).toBeUndefined();
  });

  it('outlasts a status that was never written', () => {
    const limited = set({ memory: '8704Mi' }, { [MEMORY_ANNOTATION]: '8Gi' });
    expect(formerMemory(limited, nodes, {})).toBe('8Gi');
  });
});
