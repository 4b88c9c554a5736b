import { IDLE, pod } from '../objects';
import { settled } from '../Tenant';
import { NO_NODE_JS, type Behaviour } from './Behaviour';
import { runningNodeJs } from './commonPods';
import { ACCOUNT_DIR, review } from '../tokens';

const WHO_AM_I = `
const read = name => require('fs').readFileSync('${ACCOUNT_DIR}/' + name, 'utf8');
const ask = (host, port) => new Promise(resolve => require('https').request({
  host, port, ca: read('ca.crt'), method: 'POST',
  path: '/apis/authentication.k8s.io/v1/selfsubjectreviews',
  headers: { Authorization: 'Bearer ' + read('token'), 'Content-Type': 'application/json' },
}, answer => resolve(require('stream/consumers').json(answer))).end('{}'))
  .then(body => console.log(body.status.userInfo.username));
console.log(read('namespace'));
ask(process.env.KUBERNETES_SERVICE_HOST, process.env.KUBERNETES_SERVICE_PORT)
  .then(() => ask('kubernetes.default.svc', 443));
`;

export const tokens: Behaviour[] = [
  {
    title: "A pod's token is its account's, and ends with the pod",
    given: [pod('other/brief', IDLE)],
    async observe(tenant) {
      await tenant.ready('other/brief');
      const token = await tenant.sh('other/brief', `cat ${ACCOUNT_DIR}/token`);
      const { user } = await review(tenant.kubectl, token);
      await tenant.delete('pod', 'other/brief');
      return {
        user: user?.username,
        pod: user?.extra?.['authentication.kubernetes.io/pod-name'],
        outlivesPod: await settled(
          async () =>
            Boolean((await review(tenant.kubectl, token)).authenticated),
          false,
        ),
      };
    },
    expected: {
      user: 'system:serviceaccount:other:default',
      pod: ['brief'],
      outlivesPod: false,
    },
  },
  {
    title: 'A token for another audience is good only there',
    async observe(tenant) {
      const token = await tenant.sh('client', 'cat /mnt/all/token');
      return {
        vault: (await review(tenant.kubectl, token, ['vault'])).user?.username,
        api: (await review(tenant.kubectl, token)).user?.username,
      };
    },
    expected: { vault: 'system:serviceaccount:default:reader', api: undefined },
  },
  {
    title: 'A pod that declines a token has none',
    given: [
      pod('tokenless', 'test -e /var/run/secrets && echo some || echo none', {
        restartPolicy: 'Never',
        automountServiceAccountToken: false,
      }),
    ],
    observe: tenant => tenant.outputOf('tokenless'),
    expected: 'none',
  },
  {
    title: "A client in a pod trusts and calls its own cluster's API",
    unseenOnWorker: NO_NODE_JS,
    given: [
      pod('other/operator', '', {
        restartPolicy: 'OnFailure',
        main: runningNodeJs(WHO_AM_I),
      }),
    ],
    observe: async tenant =>
      (await tenant.outputOf('other/operator')).split('\n'),
    expected: [
      'other',
      'system:serviceaccount:other:default',
      'system:serviceaccount:other:default',
    ],
  },
];
