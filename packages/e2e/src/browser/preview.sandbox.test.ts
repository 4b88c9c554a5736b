import {
  clientFor,
  eventually,
  findEntity,
  hostKubectl,
  RETAIL,
  runTemplate,
  startDeleting,
  uniqueName,
} from '../harness';
import { object, podSpec, textOf, workload } from '../support/manifests';
import {
  expectCompleted,
  PREVIEW,
  readAsStranger,
} from '../templates/templates';
import {
  downloadKubeconfig,
  expectRow,
  PATIENTLY,
  see,
  seePhase,
} from './clusterPage';
import { withPortal } from './withPortal';

// Only the sandbox has a gateway.

const name = uniqueName('preview');
const retail = clientFor('retail-member');
const PRICE = 'Milk costs 2';

const shell = (script: string) => ({ command: ['sh', '-c', script] });
const listens = { tcpSocket: { port: 8080 }, periodSeconds: 1 };
const service = (app: string) =>
  object('Service', app, {
    spec: { selector: { app }, ports: [{ port: 80, targetPort: 8080 }] },
  });

// The Job has the database write a price to its volume, and the web tier shows what it reads there.
const DATABASE = `mkdir -p /data/cgi-bin
printf '#!/bin/sh\\necho ${PRICE} >/data/prices; echo\\n' >/data/cgi-bin/migrate
chmod +x /data/cgi-bin/migrate; exec httpd -f -p 8080 -h /data`;
const retried = (url: string) =>
  `until timeout 2 wget -qO /tmp/index.html ${url}; do sleep 0.2; done`;
const WEB = `${retried(
  'http://db/prices',
)}; echo serving; exec httpd -f -p 8080 -h /tmp`;

const APP = [
  workload(
    'Deployment',
    'web',
    podSpec({ ...shell(WEB), readinessProbe: listens }),
  ),
  service('web'),
  workload(
    'StatefulSet',
    'db',
    podSpec({
      ...shell(DATABASE),
      readinessProbe: listens,
      volumeMounts: [{ name: 'data', mountPath: '/data' }],
    }),
    {
      volumeClaimTemplates: [
        {
          metadata: { name: 'data' },
          spec: {
            accessModes: ['ReadWriteOnce'],
            resources: { requests: { storage: '10Mi' } },
          },
        },
      ],
    },
  ),
  service('db'),
  object('Job', 'migrate', {
    spec: {
      template: {
        spec: podSpec(shell(retried('http://db/cgi-bin/migrate')), {
          restartPolicy: 'Never',
        }),
      },
    },
  }),
];
const INGRESS = object('Ingress', 'shop', {
  spec: { defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
});

const linksOfEntity = async () => (await findEntity(name))?.metadata.links;

// The tests tell one story, in order.
describe('a preview of a team that may have no workers', () => {
  it('has a URL that answers, which the task, the card and the entity link to', () =>
    withPortal(
      'light',
      async portal => {
        const { page } = portal;
        await portal.openTemplate('Preview environment');
        await page.getByRole('textbox', { name: 'Name' }).fill(name);
        await page.getByRole('textbox', { name: 'Owner' }).click();
        await page.getByRole('option', { name: 'retail', exact: true }).click();
        await see(portal, 'A new cluster of this owner gets shared nodes.');
        await portal.screenshot('shared-form');
        await portal.button('Next').click();
        await page
          .getByRole('textbox', { name: 'Manifests' })
          .fill(textOf(...APP, INGRESS));
        await portal.button('Review').click();
        await portal.button('Create').click();

        const result = page.locator('a', { hasText: 'Open shop' });
        await result.waitFor(PATIENTLY);
        await portal.screenshot('shared-task');
        const task = String(page.url().split('/').pop());
        expect(await readAsStranger(task)).not.toContain(PRICE);
        const [app] = await Promise.all([
          page.waitForEvent('popup'),
          result.click(),
        ]);
        await app.getByText(PRICE).waitFor();
        const url = new URL(app.url()).origin;
        await app.close();

        const cluster = await retail.getCluster(name);
        expect([cluster.workers, cluster.storage.ephemeral]).toEqual([
          { shared: true },
          undefined,
        ]);
        expect((await retail.listUrls(name)).items).toEqual([
          { namespace: 'default', name: 'shop', url },
        ]);
        const { namespace } = cluster.status;
        expect(
          await hostKubectl([
            ...['get', 'namespaces', namespace, `${namespace}-pods`],
            '--output=jsonpath={..labels.pod-security\\.kubernetes\\.io/enforce}',
          ]),
        ).toBe('restricted baseline');
        await eventually(async () =>
          expect(await linksOfEntity()).toEqual([{ url, title: 'shop' }]),
        );

        await portal.button('Open the cluster').click();
        await seePhase(portal, 'Ready');
        await page.getByRole('meter', { name: 'Memory' }).waitFor();
        await see(portal, "Pods run on the host's nodes.");
        for (const link of [
          page.getByRole('list', { name: 'URLs' }).getByRole('link'),
          page.getByRole('link', { name: /^shop/ }).filter({ hasNotText: url }),
        ]) {
          expect(await link.getAttribute('href')).toBe(url);
        }
        await page.getByText(/^Timeline/).click();
        await portal.inspect('shared-overview');
        await portal.checkFit('shared-overview');

        await expectRow(portal, 'Nodes', {
          Name: 'shared',
          Status: 'Ready',
          Type: 'Shared',
        });
        await see(portal, 'This cluster has shared nodes.');
        expect(await portal.button('Add device').count()).toBe(0);
        expect(
          await page.getByRole('button', { name: /^Retire/ }).count(),
        ).toBe(0);
        await expectRow(portal, 'Services', { Name: 'db' });
        await expectRow(portal, 'Pods', { Name: 'db-0', Status: 'Running' });
        await expectRow(portal, 'Pods', { Status: 'Completed' });
        await page.getByRole('button', { name: /^web-/ }).click();
        await page.getByRole('dialog').getByText('serving').first().waitFor();
        await portal.screenshot('shared-pod');
        await portal.closeDialog();

        await portal.openTab('Kubeconfig');
        const kubectl = await downloadKubeconfig(portal, name);
        expect(await kubectl(['logs', 'deployment/web'])).toContain('serving');
        expect(
          await kubectl(['exec', 'db-0', '--', 'cat', '/data/prices']),
        ).toBe(`${PRICE}\n`);
      },
      'retail-member',
    ));

  it('keeps its nodes in a second run, and loses the URL with its Ingress', async () => {
    const { id } = await retail.getCluster(name);

    const { output } = expectCompleted(
      await runTemplate(
        'retail-member',
        PREVIEW,
        { name, owner: RETAIL },
        { manifests: textOf(...APP) },
      ),
    );

    expect(output).toMatchObject({
      urls: [],
      links: [{ title: 'Open the cluster' }],
      text: [],
    });
    const cluster = await retail.getCluster(name);
    expect(cluster).toMatchObject({ id, workers: { shared: true } });
    const leftMs = Date.parse(String(cluster.expiresAt)) - Date.now();
    expect(leftMs / 3_600_000).toBeCloseTo(8, 1);
    await eventually(async () => expect(await linksOfEntity()).toBeUndefined());
  });

  it('is kept after a run that fails, whose error links to it', async () => {
    const task = await runTemplate(
      'retail-member',
      PREVIEW,
      { name, owner: RETAIL },
      {
        manifests: textOf(
          object('Pod', 'root', { spec: podSpec({}, { hostPID: true }) }),
        ),
      },
    );

    expect(task.error).toContain('spec.hostPID');
    expect(task.error).toContain(`(/catalog/default/resource/${name})`);
    expect((await retail.getCluster(name)).status.phase).toBe('Ready');
    await startDeleting(name);
  });
});
