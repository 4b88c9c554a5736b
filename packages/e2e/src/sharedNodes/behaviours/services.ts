import {
  createCertificateAuthority,
  issueCertificate,
} from '../../support/backendInternals';
import { IDLE, WEB_PORT, configMap, pod, serve, service } from '../objects';
import { NO_ANSWER, settled, type Tenant } from '../Tenant';
import { NO_NODE_JS, type Behaviour } from './Behaviour';
import { runningNodeJs } from './commonPods';

const WEB = { selector: { app: 'web' } };

/** The answers to one query, once there are any. */
function lookUp(tenant: Tenant, type: string, name: string): Promise<string> {
  const script = `nslookup -type=${type} ${name}.svc.cluster.local. | sed -n '3,$s/^Address: //p; s/.*service = //p'`;
  return settled(() => tenant.sh('client', script), /./);
}

const STAMPING_WEBHOOK = `
require('https').createServer(JSON.parse(process.env.KEYS), async (request, response) => {
  const { request: { uid }, ...review } = await require('stream/consumers').json(request);
  const patch = btoa('[{"op":"add","path":"/data/stamp","value":"stamped"}]');
  response.setHeader('Content-Type', 'application/json');
  response.end(JSON.stringify({ ...review, response: { uid, allowed: true, patchType: 'JSONPatch', patch } }));
}).listen(${WEB_PORT});
`;

export const services: Behaviour[] = [
  {
    title: 'A Service answers at its own ClusterIP, which DNS gives',
    async observe(tenant) {
      const address = await tenant.get('service', 'web', '{.spec.clusterIP}');
      const found = await lookUp(tenant, 'a', 'web.default');
      return [
        await tenant.reach('client', address),
        found.replace(address, 'its ClusterIP'),
      ];
    },
    expected: ['web in default', 'its ClusterIP'],
  },
  {
    title: 'A short name finds the Service of the own namespace',
    given: [pod('other/client', IDLE)],
    observe: async tenant => [
      await tenant.reach('client', 'web'),
      await tenant.reach('other/client', 'web'),
      await tenant.reach('client', 'web.other'),
      await tenant.reach('other/client', 'web.default.svc.cluster.local'),
    ],
    expected: [
      'web in default',
      'web in other',
      'web in other',
      'web in default',
    ],
  },
  {
    title: "A selector stays in its Service's namespace",
    async observe(tenant) {
      await tenant.reach('client', 'web');
      await tenant.reach('client', 'web.other');
      return tenant.sh(
        'client',
        'for i in $(seq 20); do wget -qO- http://web; done | sort -u',
      );
    },
    expected: 'web in default',
  },
  {
    title: "A named target port leads to the container's port",
    given: [
      service('named', { ...WEB, ports: [{ port: 81, targetPort: 'page' }] }),
    ],
    observe: tenant => tenant.reach('client', 'named:81'),
    expected: 'web in default',
  },
  {
    title: "A Service follows a change of a pod's labels",
    given: [service('chosen'), pod('candidate', serve('candidate'))],
    async observe(tenant) {
      const label = (app: string): Promise<string> =>
        tenant.kubectl(['label', '--overwrite', 'pod/candidate', `app=${app}`]);
      await tenant.ready('candidate');
      await label('chosen');
      const chosen = await tenant.reach('client', 'chosen');
      await label('dropped');
      return [
        chosen,
        await settled(() => tenant.fetch('client', 'chosen'), NO_ANSWER),
      ];
    },
    expected: ['candidate', NO_ANSWER],
  },
  {
    title: 'A headless Service resolves to its pods',
    given: [service('headless', { ...WEB, clusterIP: 'None' })],
    async observe(tenant) {
      const address = await tenant.get('pod', 'web', '{.status.podIP}');
      const found = await lookUp(tenant, 'a', 'headless.default');
      return found.replace(address, 'the pod');
    },
    expected: 'the pod',
  },
  {
    title: 'A named port has an SRV record',
    observe: tenant => lookUp(tenant, 'srv', '_http._tcp.web.other'),
    expected: expect.stringMatching(/ 80 web\.other\.svc\.cluster\.local\.?$/),
  },
  {
    title: 'A pod has a name that is made from its address',
    async observe(tenant) {
      const address = await tenant.get('pod', 'other/web', '{.status.podIP}');
      const name = `${address.replaceAll('.', '-')}.other.pod.cluster.local`;
      return tenant.reach('client', `${name}:${WEB_PORT}`);
    },
    expected: 'web in other',
  },
  {
    title: 'An ExternalName Service is an alias',
    given: [
      service('alias', {
        type: 'ExternalName',
        externalName: 'web.other.svc.cluster.local',
        selector: undefined,
      }),
    ],
    observe: tenant => tenant.reach('client', 'alias'),
    expected: 'web in other',
  },
  {
    title: 'The API listens at kubernetes.default',
    observe: tenant =>
      settled(() => tenant.connects('client', 'kubernetes.default', 443), true),
    expected: true,
  },
  {
    title: "A pod's own DNS settings and host aliases are added",
    given: [
      pod(
        'tuned',
        'grep -o "extra.test\\|ndots:.*" /etc/resolv.conf; grep -o pinned.test /etc/hosts',
        {
          restartPolicy: 'Never',
          hostAliases: [{ ip: '127.0.0.2', hostnames: ['pinned.test'] }],
          dnsConfig: {
            searches: ['extra.test'],
            options: [{ name: 'ndots', value: '2' }],
          },
        },
      ),
    ],
    observe: tenant => tenant.outputOf('tuned'),
    expected: 'extra.test\nndots:2\npinned.test',
  },
  {
    title: "An admission webhook is served by the cluster's own pod",
    unseenOnWorker: `${NO_NODE_JS} The k3s stand-in also reaches no webhook on a worker.`,
    async observe(tenant) {
      const ca = await createCertificateAuthority('hook');
      const hosts = ['hook.other.svc'];
      const keys = await issueCertificate({ ca, commonName: 'hook', hosts });
      const webhook = {
        name: 'stamp.example.com',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        timeoutSeconds: 3,
        objectSelector: { matchLabels: { stamp: 'wanted' } },
        rules: [
          {
            apiGroups: [''],
            apiVersions: ['v1'],
            operations: ['CREATE'],
            resources: ['configmaps'],
          },
        ],
        clientConfig: {
          caBundle: btoa(ca.cert),
          service: { namespace: 'other', name: 'hook' },
        },
      };
      await tenant.apply(
        service('other/hook', { ports: [{ port: 443, targetPort: WEB_PORT }] }),
        pod('other/hook', '', {
          main: {
            ...runningNodeJs(STAMPING_WEBHOOK),
            env: [{ name: 'KEYS', value: JSON.stringify(keys) }],
          },
        }),
        {
          apiVersion: 'admissionregistration.k8s.io/v1',
          kind: 'MutatingWebhookConfiguration',
          metadata: { name: 'stamp' },
          webhooks: [webhook],
        },
      );
      await tenant.ready('other/hook');
      const input = {
        ...configMap('letter', { text: 'hello' }),
        metadata: { name: 'letter', labels: { stamp: 'wanted' } },
      };
      const create = ['create', '--dry-run=server', '--filename=-'];
      return settled(
        () =>
          tenant
            .kubectl([...create, '--output=jsonpath={.data.stamp}'], { input })
            .catch(String),
        'stamped',
      );
    },
    expected: 'stamped',
  },
];
