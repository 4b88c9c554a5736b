import type {
  ContainerDetails,
  PodDetails,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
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

/** The latest run that has ended, if it failed or the container keeps exiting with code 0. */
export function lastCrash(
  container: ContainerDetails,
): ContainerRun | undefined {
  const run = container.state === 'Terminated' ? container : container.previous;
  const loops =
    container.reason === 'CrashLoopBackOff' ||
    (container.type === 'main' && container.previous?.exitCode === 0);
  return run?.exitCode || loops ? run : undefined;
}

export function isFailing(container: ContainerDetails): boolean {
  return containerTone(container) === 'error';
}

export function hasLog(container: ContainerDetails): boolean {
  return container.state !== 'Waiting' || container.previous !== undefined;
}

/** The container whose log opens first: one in trouble, or else the one that kubectl would take. */
export function initialContainer({
  containers,
  defaultContainer,
}: PodDetails): ContainerDetails | undefined {
  const started = containers.filter(hasLog);
  return (
    started.find(isFailing) ??
    started.find(lastCrash) ??
    started.find(({ name }) => name === defaultContainer) ??
    started.find(({ type }) => type === 'main') ??
    started.find(({ state }) => state === 'Running') ??
    containers.find(({ type }) => type === 'main')
  );
}
