import { WEB_PORT, manifest, pod, serve } from '../objects';
import { NO_ANSWER, settled, type Tenant } from '../Tenant';
import type { Behaviour } from './Behaviour';

const unseenOnWorker = "The sandbox's workers enforce no NetworkPolicies.";

const WEB = { podSelector: { matchLabels: { app: 'web' } } };
const inNamespace = (name: string): object => ({
  namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } },
});

function policy(app: string, spec: object, namespace = 'default'): object {
  return manifest(
    'networking.k8s.io/v1',
    'NetworkPolicy',
    `${namespace}/${app}`,
    {
      spec: { podSelector: { matchLabels: { app } }, ...spec },
    },
  );
}

/** Which of the common pods get a page from the target. A policy takes a moment, so it waits for `wanted`. */
async function callersOf(
  tenant: Tenant,
  target: string,
  wanted: string[],
): Promise<string[]> {
  await tenant.ready(target);
  const address = await tenant.get('pod', target, '{.status.podIP}');
  const callers = ['client', 'web', 'other/web'];
  return settled(async () => {
    const pages = await Promise.all(
      callers.map(from => tenant.fetch(from, `${address}:${WEB_PORT}`)),
    );
    return callers.filter((_, index) => pages[index] !== NO_ANSWER);
  }, wanted);
}

function admitting(
  title: string,
  app: string,
  from: object[],
  expected: string[],
): Behaviour {
  return {
    title,
    unseenOnWorker,
    given: [pod(app, serve(app)), policy(app, { ingress: [{ from }] })],
    observe: tenant => callersOf(tenant, app, expected),
    expected,
  };
}

export const networkPolicies: Behaviour[] = [
  {
    title: 'A NetworkPolicy closes its own namespace, until it is deleted',
    unseenOnWorker,
    given: [
      pod('guarded/web', serve('guarded')),
      policy('all', { podSelector: {}, policyTypes: ['Ingress'] }, 'guarded'),
    ],
    async observe(tenant) {
      const closed = await callersOf(tenant, 'guarded/web', []);
      const elsewhere = await tenant.reach('client', 'web');
      await tenant.delete('networkpolicy', 'guarded/all');
      const all = ['client', 'web', 'other/web'];
      const opened = await callersOf(tenant, 'guarded/web', all);
      return { closed, elsewhere, opened };
    },
    expected: {
      closed: [],
      elsewhere: 'web in default',
      opened: ['client', 'web', 'other/web'],
    },
  },
  admitting('A NetworkPolicy admits pods by label', 'by-pod', [WEB], ['web']),
  admitting(
    'A NetworkPolicy admits pods by namespace',
    'by-namespace',
    [inNamespace('other')],
    ['other/web'],
  ),
  {
    title: 'A NetworkPolicy limits what a pod calls',
    unseenOnWorker,
    given: [
      pod('confined', serve('confined')),
      policy('confined', {
        policyTypes: ['Egress'],
        egress: [
          { to: [{ ...inNamespace('other'), ...WEB }] },
          {
            to: [inNamespace('kube-system')],
            ports: [{ protocol: 'UDP', port: 53 }],
          },
        ],
      }),
    ],
    async observe(tenant) {
      await tenant.ready('confined');
      return {
        unlisted: await settled(
          () => tenant.fetch('confined', 'web'),
          NO_ANSWER,
        ),
        listed: await tenant.reach('confined', 'web.other'),
      };
    },
    expected: { unlisted: NO_ANSWER, listed: 'web in other' },
  },
];
