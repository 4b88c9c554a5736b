import type {
  V1Container,
  V1EnvVar,
  V1HTTPGetAction,
  V1SecurityContext,
  V1Volume,
} from '@kubernetes/client-node';
import type { Profile } from '../../config/profileSchema';
import type { ApiAddresses, ClusterPlan } from '../Distribution';
import { memoryEnv, type Resources } from './resources';

/** Where a pod finds its Secret. */
export const FILES_DIR = '/etc/edge-cluster';
export const FILES_VOLUME = 'files';

/** The volume that holds a pod's data: a claim, or an emptyDir for an ephemeral cluster. */
export const DATA_VOLUME = 'data';

export function filePath(name: string): string {
  return `${FILES_DIR}/${name}`;
}

/** What the `restricted` Pod Security level asks of a container. */
export const RESTRICTED: V1SecurityContext = {
  allowPrivilegeEscalation: false,
  readOnlyRootFilesystem: true,
  capabilities: { drop: ['ALL'] },
};

export const RESTRICTED_WITH_LOW_PORTS: V1SecurityContext = {
  ...RESTRICTED,
  capabilities: { drop: ['ALL'], add: ['NET_BIND_SERVICE'] },
};

export type Flags = Record<string, string | number | boolean>;

export function keyValues(flags: Flags): string[] {
  return Object.entries(flags).map(([name, value]) => `${name}=${value}`);
}

export function commandLine(program: string, flags: Flags): string[] {
  return [program, ...keyValues(flags).map(flag => `--${flag}`)];
}

export function envVars(variables: Record<string, string>): V1EnvVar[] {
  return Object.entries(variables).map(([name, value]) => ({ name, value }));
}

/** For every program of the control plane, which are all written in Go. */
export function runtimeEnv(
  { gcPercent }: Profile,
  resources: Resources,
): Record<string, string> {
  return {
    ...memoryEnv(resources),
    ...(gcPercent && { GOGC: String(gcPercent) }),
  };
}

/** A fifth of the defaults, since each list holds memory. Further requests queue, and then get a 429. */
export const IN_FLIGHT_FLAGS: Flags = {
  'max-requests-inflight': 80,
  'max-mutating-requests-inflight': 40,
};

export function fieldEnvVar(name: string, fieldPath: string): V1EnvVar {
  return { name, valueFrom: { fieldRef: { fieldPath } } };
}

/** Sends a tenant's pod straight to the API, and not through the `kubernetes` Service. */
export function directApiEnv({ advertised }: ApiAddresses): V1EnvVar[] {
  return envVars({
    KUBERNETES_SERVICE_HOST: advertised.host,
    KUBERNETES_SERVICE_PORT: String(advertised.port),
  });
}

export function emptyDirs(...names: string[]): V1Volume[] {
  return names.map(name => ({ name, emptyDir: {} }));
}

export interface ProbePaths {
  live: string;
  /** Defaults to `live`. */
  ready?: string;
  /** Defaults to `ready`. */
  started?: string;
}

// Patient, since a restart only prolongs the outage of a starved host or of etcd's defragmentation.
export const LIVENESS_TIMING = {
  periodSeconds: 10,
  timeoutSeconds: 10,
  failureThreshold: 30,
};

/** A single server needs no election, and would exit whenever its host is too slow to renew the Lease. */
export function electionFlags({ spec }: ClusterPlan): Flags {
  return spec.servers === 1 ? { 'leader-elect': false } : {};
}

/** No initial delay: a start is seen within a second, and may take five minutes. */
export function probes(
  target: Omit<V1HTTPGetAction, 'path'>,
  { live, ready = live, started = ready }: ProbePaths,
): Pick<V1Container, 'startupProbe' | 'readinessProbe' | 'livenessProbe'> {
  // The kubelet probes readiness right after startup, so only different paths need a short period.
  const readinessSeconds = started === ready ? 5 : 2;
  return {
    startupProbe: {
      httpGet: { ...target, path: started },
      periodSeconds: 1,
      timeoutSeconds: 5,
      failureThreshold: 300,
    },
    readinessProbe: {
      httpGet: { ...target, path: ready },
      periodSeconds: readinessSeconds,
      timeoutSeconds: 5,
      failureThreshold: 3,
    },
    livenessProbe: { httpGet: { ...target, path: live }, ...LIVENESS_TIMING },
  };
}
