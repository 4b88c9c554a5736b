import type { Flags } from './flags.ts';

const soleController = {
  'leader-elect': false,
  'secure-port': 0,
  'kube-api-qps': 200,
  'kube-api-burst': 400,
};

/** What the controller manager of each host takes, with or without a kubelet. */
export const controllerManagerFlags: Flags = soleController;

export const schedulerFlags: Flags = {
  ...soleController,
  // The scheduler can miss the binding of a claim that comes as it tries the pod, and would then wait five minutes.
  // It looks for such pods every 30 s. See kubernetes/kubernetes#93552.
  'pod-max-in-unschedulable-pods-duration': '5s',
};
