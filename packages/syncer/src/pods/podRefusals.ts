import { SHARED_NODE } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1Container, V1SecurityContext } from '@kubernetes/client-node';
import type { PodSpec } from '../kube/objects.ts';
import {
  CAPABILITIES,
  CONTAINER_FIELDS,
  HANDLED_POD_FIELDS,
  PLATFORM_LABELS,
  POD_FIELDS,
  VOLUME_TYPES,
} from './allowedFields.ts';

const NO_PRIVILEGES = 'pods on shared nodes get no privileges';
const HOST_DECIDES = 'the host decides where and when pods run';

const REFUSED_POD_FIELDS: Record<string, string | undefined> = {
  hostNetwork: NO_PRIVILEGES,
  hostPID: NO_PRIVILEGES,
  hostIPC: NO_PRIVILEGES,
  priorityClassName: HOST_DECIDES,
  runtimeClassName: 'the platform team chooses the runtime',
  resourceClaims: 'shared nodes offer no devices',
  resources: 'on shared nodes, give each container its own',
};

const SYSCTLS =
  /^(kernel\.shm_rmid_forced|net\.ipv4\.(ip_local_port_range|ip_local_reserved_ports|ip_unprivileged_port_start|ping_group_range|tcp_(syncookies|fin_timeout|keepalive_(time|intvl|probes)|[rw]mem)))$/;
const RESOURCES = ['cpu', 'memory', 'ephemeral-storage'];

/** What is at `path`, and why it cannot be. False if it can. */
type Finding = [path: string, reason: string] | false | undefined;

function check(isWrong: unknown, path: string, reason: string): Finding {
  return Boolean(isWrong) && [path, reason];
}

function under(path: string, findings: Finding[]): Finding[] {
  return findings.map(each => each && [`${path}.${each[0]}`, each[1]]);
}

function securityFindings(
  context: V1SecurityContext = {},
  droppable?: string,
): Finding[] {
  const { capabilities, procMount = 'Default' } = context;
  const wrong = {
    privileged: context.privileged,
    procMount: procMount !== 'Default',
    seLinuxOptions: Object.keys(context.seLinuxOptions ?? {}).length > 0,
    seccompProfile: context.seccompProfile?.type.match(/Unconfined|Localhost/),
    appArmorProfile:
      context.appArmorProfile?.type.match(/Unconfined|Localhost/),
    'windowsOptions.hostProcess': context.windowsOptions?.hostProcess,
  };
  return under('securityContext', [
    ...Object.entries(wrong).map(([path, is]) =>
      check(is, path, NO_PRIVILEGES),
    ),
    ...(capabilities?.add ?? []).map(name =>
      check(
        ![...CAPABILITIES, droppable].includes(name),
        'capabilities.add',
        `${NO_PRIVILEGES}, such as ${name}`,
      ),
    ),
  ]);
}

function containerFindings(container: V1Container, list: string): Finding[] {
  const { ports = [], resources, lifecycle } = container;
  const handlers = Object.entries({
    livenessProbe: container.livenessProbe,
    readinessProbe: container.readinessProbe,
    startupProbe: container.startupProbe,
    'lifecycle.postStart': lifecycle?.postStart,
    'lifecycle.preStop': lifecycle?.preStop,
  });
  return [
    ...securityFindings(
      container.securityContext,
      // `kubectl debug` asks for this capability by default, and does without it.
      list === 'ephemeralContainers' ? 'SYS_PTRACE' : undefined,
    ),
    ...ports.map(({ hostPort }, index) =>
      check(hostPort, `ports[${index}].hostPort`, NO_PRIVILEGES),
    ),
    // The kubelet would call that host from the node, beyond any network policy.
    ...handlers.map(([path, handler]) =>
      check(
        handler?.httpGet?.host || handler?.tcpSocket?.host,
        path,
        'it may not name a host',
      ),
    ),
    ...Object.keys({ ...resources?.requests, ...resources?.limits }).map(name =>
      check(
        !RESOURCES.includes(name),
        'resources',
        `shared nodes offer no ${name}`,
      ),
    ),
  ];
}

function eachContainer(
  spec: PodSpec,
  findingsOf: (container: V1Container, list: string) => Finding[],
): Finding[] {
  const lists = [
    'initContainers',
    'containers',
    'ephemeralContainers',
  ] as const;
  return lists.flatMap(list =>
    (spec[list] ?? []).flatMap((container, index) =>
      under(`${list}[${index}]`, findingsOf(container, list)),
    ),
  );
}

function volumeFindings({ volumes = [] }: PodSpec): Finding[] {
  const projections = /^(configMap|secret|downwardAPI|serviceAccountToken)$/;
  return volumes.flatMap(({ name: _, ...sources }, index) =>
    under(`volumes[${index}]`, [
      ...Object.keys(sources).map(type =>
        check(
          !VOLUME_TYPES.some(allowed => allowed === type),
          type,
          `pods on shared nodes may mount only ${VOLUME_TYPES.join(', ')}`,
        ),
      ),
      ...(sources.projected?.sources ?? [])
        .flatMap(Object.keys)
        .map(type =>
          check(
            !projections.test(type),
            `projected.${type}`,
            'shared nodes cannot project it',
          ),
        ),
    ]),
  );
}

function describe(path: string, findings: Finding[]): string[] {
  return under(path, findings).flatMap(each => (each ? each.join(': ') : []));
}

/** Why a pod cannot run on shared nodes. `path` is where its spec is in the user's object. */
export function podRefusals(spec: PodSpec, path: string = 'spec'): string[] {
  return describe(path, [
    ...Object.entries(spec).map(([field, value]) => {
      const reason = REFUSED_POD_FIELDS[field];
      // An empty list or object asks for nothing.
      const asks = value === true || Object.keys(value ?? {}).length > 0;
      return reason ? check(asks, field, reason) : undefined;
    }),
    check(
      spec.nodeName && spec.nodeName !== SHARED_NODE,
      'nodeName',
      HOST_DECIDES,
    ),
    ...securityFindings(spec.securityContext),
    ...(spec.securityContext?.sysctls ?? []).map(({ name }) =>
      check(
        !SYSCTLS.test(name),
        'securityContext.sysctls',
        `${NO_PRIVILEGES}, such as setting ${name}`,
      ),
    ),
    ...volumeFindings(spec),
    ...eachContainer(spec, containerFindings),
  ]);
}

/** What a pod asks for that is not copied to the host, and so has no effect. */
export function podWarnings(spec: PodSpec, path: string = 'spec'): string[] {
  const unknown = (object: object, known: readonly string[]): Finding[] =>
    Object.keys(object).map(field =>
      check(!known.includes(field), field, 'shared nodes ignore it'),
    );
  const ignored = `it is ignored, since ${HOST_DECIDES}`;
  return describe(path, [
    ...unknown(spec, [
      ...POD_FIELDS,
      ...HANDLED_POD_FIELDS,
      ...Object.keys(REFUSED_POD_FIELDS),
    ]),
    ...eachContainer(spec, container =>
      unknown(container, [...CONTAINER_FIELDS, 'securityContext']),
    ),
    ...Object.keys(spec.nodeSelector ?? {}).map(key =>
      check(!PLATFORM_LABELS.includes(key), `nodeSelector.${key}`, ignored),
    ),
    check(spec.affinity?.nodeAffinity, 'affinity.nodeAffinity', ignored),
  ]);
}
