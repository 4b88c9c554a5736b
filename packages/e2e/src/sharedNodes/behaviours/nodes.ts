import {
  IDLE,
  WEB_PORT,
  manifest,
  mounting,
  pod,
  service,
  type PodOptions,
} from '../objects';
import { NO_ANSWER, settled, verdictOn, type Tenant } from '../Tenant';
import type { Behaviour } from './Behaviour';

function refusalOf(field: string): unknown {
  return expect.stringMatching(new RegExp(`^refused: .*${field}`, 's'));
}

/** `ran`, or why the pod was refused. */
async function tryToRun(
  tenant: Tenant,
  name: string,
  options: PodOptions,
): Promise<string> {
  const verdict = await verdictOn(
    tenant.apply(pod(name, 'echo ran', { restartPolicy: 'Never', ...options })),
  );
  return verdict === 'accepted' ? tenant.outputOf(name) : verdict;
}

function ofNode(tenant: Tenant, path: string): Promise<string> {
  return tenant.kubectl(['get', 'nodes', `-o=jsonpath={.items[0]${path}}`]);
}

/** Returns once the node's proxy knows of all earlier Services, since it knows of a later one. */
async function untilProxied(tenant: Tenant, name: string): Promise<void> {
  await tenant.apply(service(name, { selector: { app: 'web' } }));
  await tenant.reach('client', name);
}

const sized = (memory: string): object => ({
  resources: { limits: { memory }, requests: { memory: '16Mi' } },
});

/** What needs a node of one's own. */
export const nodes: Behaviour[] = [
  {
    title: 'A host path',
    observe: tenant =>
      tryToRun(
        tenant,
        'mounter',
        mounting({ node: { hostPath: { path: '/tmp' } } }),
      ),
    expected: 'ran',
    onSharedNodes: refusalOf('hostPath'),
  },
  {
    title: 'A privileged container',
    observe: tenant =>
      tryToRun(tenant, 'root', {
        main: { securityContext: { privileged: true } },
      }),
    expected: 'ran',
    onSharedNodes: refusalOf('privileged'),
  },
  {
    title: "The node's network",
    observe: tenant => tryToRun(tenant, 'networker', { hostNetwork: true }),
    expected: 'ran',
    onSharedNodes: refusalOf('hostNetwork'),
  },
  {
    title: 'A priority class',
    observe: tenant =>
      tryToRun(tenant, 'urgent', {
        priorityClassName: 'system-cluster-critical',
      }),
    expected: 'ran',
    onSharedNodes: refusalOf('priorityClassName'),
  },
  {
    title: 'A pod that names its node',
    observe: async tenant =>
      tryToRun(tenant, 'placed', {
        nodeName: await ofNode(tenant, '.metadata.name'),
      }),
    expected: 'ran',
    onSharedNodes: refusalOf('nodeName'),
  },
  {
    title: 'A node selector that no node matches',
    given: [pod('choosy', IDLE, { nodeSelector: { disk: 'golden' } })],
    observe: tenant =>
      settled(
        () =>
          tenant.get(
            'pod',
            'choosy',
            '{.status.phase} {.status.conditions[?(@.type=="PodScheduled")].reason}',
          ),
        /Running|Unschedulable/,
      ),
    expected: 'Pending Unschedulable',
    onSharedNodes: 'Running ',
  },
  {
    title: 'Raw sockets',
    observe: tenant =>
      tenant.sh(
        'client',
        'ping -c 1 127.0.0.1 2>&1 | grep -o "1 packets received\\|permission denied"',
      ),
    expected: '1 packets received',
    onSharedNodes: 'permission denied',
  },
  {
    title: 'A container without a memory limit',
    observe: tenant =>
      tenant.sh(
        'web',
        'cd /sys/fs/cgroup; cat memory.max memory/memory.limit_in_bytes 2>/dev/null | grep -qE "^[0-9]{1,12}$" && echo limited || echo unlimited',
      ),
    expected: 'unlimited',
    onSharedNodes: 'limited',
  },
  {
    title: 'Resizing a running pod',
    given: [pod('resized', IDLE, { main: sized('32Mi') })],
    async observe(tenant) {
      await tenant.ready('resized');
      const containers = [{ name: 'main', ...sized('48Mi') }];
      const verdict = await verdictOn(
        tenant.kubectl([
          ...['patch', 'pod/resized', '--subresource=resize'],
          `--patch=${JSON.stringify({ spec: { containers } })}`,
        ]),
      );
      const limit = '{.status.containerStatuses[0].resources.limits.memory}';
      return verdict === 'accepted'
        ? settled(() => tenant.get('pod', 'resized', limit), '48Mi')
        : verdict;
    },
    expected: '48Mi',
    onSharedNodes: refusalOf('without support for resize'),
  },
  {
    title: 'A NodePort',
    given: [service('outer', { type: 'NodePort', selector: { app: 'web' } })],
    async observe(tenant) {
      const port = await tenant.get('svc', 'outer', '{..nodePort}');
      const node = await ofNode(
        tenant,
        '.status.addresses[?(@.type=="InternalIP")].address',
      );
      return {
        byName: await tenant.reach('client', 'outer'),
        atNode: await tenant.fetch('client', `${node}:${port}`),
      };
    },
    expected: { byName: 'web in default', atNode: 'web in default' },
    onSharedNodes: { byName: 'web in default', atNode: NO_ANSWER },
  },
  {
    title: 'A Service that names its ClusterIP',
    async observe(tenant) {
      const first = await tenant.get('svc', 'kubernetes', '{.spec.clusterIP}');
      // Kubernetes keeps the start of the range for addresses that are named.
      const clusterIP = first.replace(/\d+$/, '12');
      const verdict = await verdictOn(
        tenant.apply(service('fixed', { clusterIP, selector: { app: 'web' } })),
      );
      return verdict === 'accepted'
        ? tenant.reach('client', clusterIP)
        : verdict;
    },
    expected: 'web in default',
    onSharedNodes: refusalOf('clusterIP'),
  },
  {
    title: 'A Service without a selector',
    async observe(tenant) {
      const address = await tenant.get('pod', 'web', '{.status.podIP}');
      await tenant.apply(
        service('manual', { selector: undefined }),
        manifest('discovery.k8s.io/v1', 'EndpointSlice', 'manual', {
          metadata: {
            name: 'manual',
            labels: { 'kubernetes.io/service-name': 'manual' },
          },
          addressType: 'IPv4',
          ports: [{ name: 'http', port: WEB_PORT }],
          endpoints: [{ addresses: [address] }],
        }),
      );
      await untilProxied(tenant, 'after-manual');
      return tenant.fetch('client', 'manual');
    },
    expected: 'web in default',
    onSharedNodes: NO_ANSWER,
  },
  {
    title: 'The ClusterIP of the Service `kubernetes`',
    async observe(tenant) {
      const address = await tenant.get('svc', 'kubernetes', '{..clusterIP}');
      return { isOpen: await tenant.connects('client', address, 443) };
    },
    expected: { isOpen: true },
    onSharedNodes: { isOpen: false },
  },
];
