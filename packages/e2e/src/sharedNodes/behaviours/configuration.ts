import { IDLE, configMap, mounting, pod, secret } from '../objects';
import { settled, type Tenant } from '../Tenant';
import type { Behaviour } from './Behaviour';
import { field } from './commonPods';

const echo = (text: string) => (tenant: Tenant) =>
  tenant.sh('client', `echo "${text}"`);

/** A pod's changed annotation makes its kubelet refresh the volumes at once, instead of within a minute. */
function refreshed(
  tenant: Tenant,
  name: string,
  script: string,
  wanted: string,
): Promise<string> {
  return settled(async () => {
    await tenant.kubectl([
      ...['annotate', '--overwrite', `pod/${name}`],
      `refreshed=${Date.now()}`,
    ]);
    return tenant.sh(name, script);
  }, wanted);
}

const LONG = `${'a'.repeat(60)}.`.repeat(4);
// A kubelet names a folder after the pod, which leaves less room than the API's 253 characters.
const LONG_POD = LONG.slice(0, 200);
const longName = (end: string): string => `${LONG}long.${end}`;

export const configuration: Behaviour[] = [
  {
    title: 'Variables come from keys of ConfigMaps and Secrets',
    observe: echo('$COLOUR $PASSWORD'),
    expected: 'green sesame',
  },
  {
    title: 'envFrom gives way to env, and wins over Service variables',
    observe: echo('$colour, $DB_password, $size, $SHADOWED_SERVICE_HOST'),
    expected: 'green, sesame, from env, from envFrom',
  },
  {
    title: "Variables name the Services of the pod's namespace",
    async observe(tenant) {
      const address = await tenant.get('service', 'web', '{.spec.clusterIP}');
      const variables = await tenant.sh('client', 'env | grep ^WEB_ | sort');
      return variables.replaceAll(address, 'IP').split('\n');
    },
    expected: [
      'WEB_PORT=tcp://IP:80',
      'WEB_PORT_80_TCP=tcp://IP:80',
      'WEB_PORT_80_TCP_ADDR=IP',
      'WEB_PORT_80_TCP_PORT=80',
      'WEB_PORT_80_TCP_PROTO=tcp',
      'WEB_SERVICE_HOST=IP',
      'WEB_SERVICE_PORT=80',
      'WEB_SERVICE_PORT_HTTP=80',
    ],
  },
  {
    title: '$(VAR) expands to any earlier variable',
    observe: echo('$EXPANDED'),
    expected: 'green client sesame 80 $(COLOUR) $(UNKNOWN)',
  },
  {
    title: 'The downward API describes the pod as its cluster sees it',
    async observe(tenant) {
      const seen = await echo('$POD_UID $POD_NODE $POD_IP')(tenant);
      const stored = await tenant.get(
        'pod',
        'client',
        '{.metadata.uid} {.spec.nodeName} {.status.podIP}',
      );
      const named = await echo(
        '$(hostname) $POD_NAME $POD_NAMESPACE $POD_APP $POD_NOTE $POD_ACCOUNT $MEMORY',
      )(tenant);
      return [named, seen.replace(stored, 'as stored')];
    },
    expected: ['client client default client noted reader 64', 'as stored'],
  },
  {
    title:
      'Volumes hold ConfigMaps and Secrets, by item, subPath or projection',
    observe: echo(
      '$(cat /mnt/settings/colour) $(cat /etc/colour) $(cat /mnt/login/deep/word) $(stat -Lc %a /mnt/login/deep/word) $(cd /mnt/all; cat colour password name)',
    ),
    expected: 'green green sesame 400 greensesameclient',
  },
  {
    title: 'An optional source that is missing gives nothing',
    observe: echo('${ABSENT-unset}, $(ls /mnt/absent | wc -l) files'),
    expected: 'unset, 0 files',
  },
  {
    title: 'A pod waits for a ConfigMap that is missing, and names it',
    given: [
      pod('early', 'echo $word', {
        restartPolicy: 'Never',
        main: { envFrom: [{ configMapRef: { name: 'late' } }] },
      }),
    ],
    async observe(tenant) {
      const waiting = await settled(
        () =>
          tenant.get(
            'pod',
            'early',
            "{.status.containerStatuses[0].state.waiting['reason','message']}",
          ),
        /ConfigError/,
      );
      await tenant.apply(configMap('late', { word: 'at last' }));
      await tenant.kubectl(['annotate', 'pod/early', 'refreshed=now']);
      return [waiting, await tenant.outputOf('early')];
    },
    expected: [
      'CreateContainerConfigError configmap "late" not found',
      'at last',
    ],
  },
  {
    title: 'Volumes follow changes of ConfigMaps, Secrets and labels',
    given: [
      configMap('changing', { value: 'old' }),
      secret('changing', { value: 'old' }),
      pod('follower', IDLE, {
        labels: { stage: 'old' },
        ...mounting({
          map: { configMap: { name: 'changing' } },
          secret: { secret: { secretName: 'changing' } },
          later: { configMap: { name: 'later', optional: true } },
          self: {
            downwardAPI: {
              items: [{ path: 'labels', ...field('metadata.labels') }],
            },
          },
        }),
      }),
    ],
    async observe(tenant) {
      const script = 'echo $(grep -h "" /mnt/*/value /mnt/self/labels)';
      await tenant.ready('follower');
      const before = await tenant.sh('follower', script);
      await tenant.apply(
        configMap('changing', { value: 'new' }),
        secret('changing', { value: 'new' }),
        configMap('later', { value: 'added' }),
      );
      await tenant.kubectl([
        'label',
        '--overwrite',
        'pod/follower',
        'stage=new',
      ]);
      const wanted = 'added new new app="follower" stage="new"';
      return [before, await refreshed(tenant, 'follower', script, wanted)];
    },
    expected: [
      'old old app="follower" stage="old"',
      'added new new app="follower" stage="new"',
    ],
  },
  {
    title: 'Long and dotted names that differ only at the end stay apart',
    given: [
      configMap(longName('a.b'), { value: 'dot ' }),
      configMap(longName('a-b'), { value: 'dash ' }),
      pod(LONG_POD, 'cat /mnt/dot/value /mnt/dash/value', {
        restartPolicy: 'Never',
        labels: { app: 'long' },
        ...mounting({
          dot: { configMap: { name: longName('a.b') } },
          dash: { configMap: { name: longName('a-b') } },
        }),
      }),
    ],
    observe: tenant => tenant.outputOf(LONG_POD),
    expected: 'dot dash',
  },
  {
    title: 'The hostname of a pod with a dot in its name',
    given: [pod('dotted.name', 'hostname', { restartPolicy: 'Never' })],
    observe: tenant => tenant.outputOf('dotted.name'),
    expected: 'dotted.name',
    onSharedNodes: 'dotted-name',
  },
];
