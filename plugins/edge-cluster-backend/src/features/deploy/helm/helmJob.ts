import type { ReleaseName } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1Container, V1JobSpec } from '@kubernetes/client-node';
import type { ChartRepository } from '../../../config/fields';
import {
  emptyDirs,
  envVars,
  filePath,
  FILES_DIR,
  RESTRICTED,
} from '../../../distributions/common/containers';
import {
  memoryEnv,
  resourcesOf,
} from '../../../distributions/common/resources';
import {
  restrictedPod,
  sharedPodSpec,
} from '../../../distributions/common/statefulSet';
import type { ClusterPlan } from '../../../distributions/Distribution';
import { ADDON_LABEL, MANAGED_LABELS } from '../../../model/names';

export interface Install {
  repository: ChartRepository;
  chart: string;
  version?: string;
  /** Later values override earlier ones. */
  values: Array<Record<string, unknown>>;
  wait?: boolean;
  /** If true, Helm does not try to create the namespace. */
  inExistingNamespace?: boolean;
  addon?: string;
}

/** One run of Helm. Without `install`, it uninstalls. */
export interface HelmTask {
  release: ReleaseName;
  install?: Install;
  timeoutSeconds: number;
}

export const HELM_LABELS = {
  ...MANAGED_LABELS,
  'app.kubernetes.io/component': 'helm',
};

export const DEFAULT_HELM_SECONDS = 300;
/** For scheduling the pod, and pulling its image and the chart. */
export const START_UP_SECONDS = 300;
const KEPT_SECONDS = 3_600;
const CHART_DIR = '/chart';
const REPOSITORY_ALIAS = 'source';
const LOGIN = ['--username=$(USERNAME)', '--password=$(PASSWORD)'];

export function valuesFile(index: number): string {
  return `values-${index}.json`;
}

export function credentialsSecretName(secretName: string): string {
  return `${secretName}-repository`;
}

/** The commands that fetch the chart, in order, by the name of their container. */
function pullCommands(install: Install): Record<string, string[]> {
  const { repository, chart, version } = install;
  const { url, credentialsSecret, plainHttp } = repository;
  const pull = (...source: string[]): string[] => [
    'pull',
    ...source,
    ...(version ? [`--version=${version}`] : []),
    ...(plainHttp ? ['--plain-http'] : []),
    '--untar',
    `--untardir=${CHART_DIR}`,
  ];
  if (url.startsWith('oci:')) {
    return {
      pull: pull(`${url}/${chart}`, ...(credentialsSecret ? LOGIN : [])),
    };
  }
  // `pull --repo` would send the credentials to whichever host the index names. `repo add` keeps them to the repository's own host.
  return credentialsSecret
    ? {
        login: ['repo', 'add', REPOSITORY_ALIAS, url, ...LOGIN],
        pull: pull(`${REPOSITORY_ALIAS}/${chart}`),
      }
    : { pull: pull(chart, `--repo=${url}`) };
}

function helmArguments(task: HelmTask): string[] {
  const { release, install, timeoutSeconds } = task;
  const common = [
    `--namespace=${release.namespace}`,
    `--kubeconfig=${filePath('kubeconfig')}`,
    `--timeout=${timeoutSeconds}s`,
  ];
  if (!install) {
    return ['uninstall', release.name, '--ignore-not-found', ...common];
  }
  return [
    ...['upgrade', release.name, `${CHART_DIR}/${install.chart}`, '--install'],
    ...(install.inExistingNamespace ? [] : ['--create-namespace']),
    ...common,
    // Without the reset, an upgrade with no values would keep the former ones.
    ...['--reset-values', '--history-max=5', '--hide-notes'],
    // After a revision that Helm 3 applied client-side, Helm would stay client-side and refuse to force conflicts.
    ...['--server-side=true', '--force-conflicts'],
    ...install.values.map(
      (_, index) => `--values=${filePath(valuesFile(index))}`,
    ),
    ...(install.wait ? ['--wait'] : []),
    ...(install.addon ? [`--labels=${ADDON_LABEL}=${install.addon}`] : []),
  ];
}

/** The containers that pull have the repository's credentials, and the one that runs the chart has the tenant's. None has both. */
export function helmJobSpec(
  plan: ClusterPlan,
  image: string,
  task: HelmTask,
  secretName: string,
): V1JobSpec {
  const resources = resourcesOf(plan, 'helm');
  const container = (
    name: string,
    args: string[],
    home: string,
  ): V1Container => ({
    name,
    image,
    imagePullPolicy: plan.profile.imagePullPolicy,
    command: ['helm', ...args],
    env: envVars({ HOME: '/tmp', ...memoryEnv(resources) }),
    resources,
    securityContext: RESTRICTED,
    terminationMessagePolicy: 'FallbackToLogsOnError',
    volumeMounts: [
      { name: 'chart', mountPath: CHART_DIR },
      { name: home, mountPath: '/tmp' },
    ],
  });
  const helm = container('helm', helmArguments(task), 'helm-home');
  helm.volumeMounts?.push({
    name: 'files',
    mountPath: FILES_DIR,
    readOnly: true,
  });
  const pulls =
    task.install &&
    Object.entries(pullCommands(task.install)).map(([name, args]) =>
      container(name, args, 'pull-home'),
    );
  if (task.install?.repository.credentialsSecret) {
    const name = credentialsSecretName(secretName);
    pulls?.[0].env?.push(
      ...['username', 'password'].map(key => ({
        name: key.toUpperCase(),
        valueFrom: { secretKeyRef: { name, key } },
      })),
    );
  }
  return {
    backoffLimit: 0,
    activeDeadlineSeconds: task.timeoutSeconds + START_UP_SECONDS,
    ttlSecondsAfterFinished: KEPT_SECONDS,
    template: {
      metadata: { labels: HELM_LABELS },
      spec: {
        ...restrictedPod(plan),
        ...sharedPodSpec(plan.profile),
        restartPolicy: 'Never',
        initContainers: pulls,
        containers: [helm],
        volumes: [
          { name: 'files', secret: { secretName, defaultMode: 0o440 } },
          ...emptyDirs('chart', 'helm-home', 'pull-home'),
        ],
      },
    },
  };
}
