import type { ContainerDetails } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Tone } from '../../../components/common/tones';

export type ContainerRun = NonNullable<ContainerDetails['previous']>;

const STARTING = /^(ContainerCreating|PodInitializing|)$/;

export function containerTone(container: ContainerDetails): Tone {
  switch (container.state) {
    case 'Running':
      return container.ready || container.type !== 'main' ? 'ok' : 'warning';
    case 'Terminated':
      return container.exitCode ? 'error' : 'neutral';
    default:
      return STARTING.test(container.reason ?? '') ? 'busy' : 'error';
  }
}

/** The latest run that has ended, unless it ended well. */
export function lastCrash(
  container: ContainerDetails,
): ContainerRun | undefined {
  const run = container.state === 'Terminated' ? container : container.previous;
  return run?.exitCode ? run : undefined;
}

export function isFailing(container: ContainerDetails): boolean {
  return containerTone(container) === 'error';
}

export function hasLog(container: ContainerDetails): boolean {
  return container.state !== 'Waiting' || container.previous !== undefined;
}

/** The container whose log most likely says what is going on. */
export function mostTelling(
  containers: ContainerDetails[],
): ContainerDetails | undefined {
  const started = containers.filter(hasLog);
  return (
    started.find(isFailing) ??
    started.find(lastCrash) ??
    started.find(({ type }) => type === 'main') ??
    started.find(({ state }) => state === 'Running') ??
    containers.find(({ type }) => type === 'main')
  );
}
