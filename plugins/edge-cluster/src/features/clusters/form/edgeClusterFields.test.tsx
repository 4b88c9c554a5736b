import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { catalogApiRef } from '@backstage/plugin-catalog-react';
import {
  SecretsContextProvider,
  useTemplateSecrets,
} from '@backstage/plugin-scaffolder-react';
import { Stepper } from '@backstage/plugin-scaffolder-react/alpha';
import { renderInTestApp, TestApiProvider } from '@backstage/test-utils';
import { EdgeClusterClient } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  act,
  configure,
  fireEvent,
  screen,
  waitFor,
} from '@testing-library/react';
import { parse } from 'yaml';
import {
  dropConnection,
  FakeBackend,
  refuse,
  refuseField,
} from '../../../__testUtils__/FakeBackend';
import { cluster, options, page } from '../../../__testUtils__/fixtures';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import { edgeClusterFields, type EdgeClusterField } from '.';

jest.setTimeout(120_000);
configure({ asyncUtilTimeout: 30_000 });

const owner = 'group:default/retail';
const sharer = 'group:default/shop';
const host = (name: string, allowedOwners: string[]) => ({
  name,
  default: name === 'main',
  exposure: { type: 'LoadBalancer' },
  workerPods: { allowedOwners },
  sharedNodes: { allowedOwners: name === 'main' ? [sharer] : [] },
});
const OFFER = {
  ...options,
  hosts: [host('main', [owner]), host('north', [])],
  versions: [
    { distribution: 'k3s', version: 'v1.34+k3s1', default: true },
    { distribution: 'k3s', version: 'v1.33+k3s1', default: false },
    { distribution: 'kubernetes', version: 'v1.34', default: true },
  ],
  profiles: [
    { name: 'small', default: true },
    { name: 'trial', description: 'For tests', default: false, maxLife: '7d' },
  ],
  addons: [
    {
      name: 'hello',
      distributions: ['k3s', 'kubernetes'],
      dependsOn: [],
      openValues: ['message', 'web.replicas'],
      valueTypes: { message: 'string' },
    },
    { name: 'core', distributions: ['k3s'], dependsOn: [], openValues: [] },
  ],
};

// Stands in for the scaffolder's picker, whose package is not a dependency.
const ownerPicker: EdgeClusterField = {
  name: 'OwnerPicker',
  component: ({ formData, onChange }) => (
    <input
      aria-label="Owner"
      value={String(formData ?? '')}
      onChange={event => onChange(event.target.value)}
    />
  ),
};
const extensions = [...edgeClusterFields, ownerPicker];

let backend: FakeBackend;
let getEntityByRef: jest.Mock;
let created: unknown;
let secrets: Record<string, string>;

function SecretsProbe() {
  ({ secrets } = useTemplateSecrets());
  return null;
}

beforeEach(() => {
  backend = new FakeBackend();
  backend.handlers.options = () => OFFER;
  backend.handlers['POST clusters'] = () => cluster();
  getEntityByRef = jest.fn().mockResolvedValue(undefined);
  created = undefined;
  window.scrollTo = () => {};
});

/** A shipped template in the scaffolder's own form. */
async function openForm(template: string, initialState = {}) {
  const path = resolve(
    __dirname,
    `../../../../../../templates/${template}.yaml`,
  );
  const { parameters, presentation } = parse(readFileSync(path, 'utf8')).spec;
  const steps = parameters.map((schema: { title: string }) => ({
    title: schema.title,
    schema,
  }));
  await renderInTestApp(
    <TestApiProvider
      apis={[
        [edgeClusterApiRef, new EdgeClusterClient(backend)],
        [catalogApiRef, { getEntityByRef }],
      ]}
    >
      <SecretsContextProvider>
        <SecretsProbe />
        <Stepper
          manifest={{ title: template, steps, presentation }}
          extensions={extensions}
          initialState={initialState}
          onCreate={async values => {
            created = values;
          }}
        />
      </SecretsContextProvider>
    </TestApiProvider>,
  );
}

const input = (label: string) =>
  screen.findByLabelText(new RegExp(`^${label}\\W*$`));
const enter = async (label: string, value: string) =>
  fireEvent.change(await input(label), { target: { value } });
const press = async (text: string) => {
  const button = await screen.findByText(text, { selector: 'button *' });
  await act(async () => void fireEvent.click(button));
};
const expectChoices = (label: string, texts: unknown[]) =>
  waitFor(async () =>
    expect([...(await input(label)).children].map(o => o.textContent)).toEqual(
      texts,
    ),
  );

async function submit(button = 'Create') {
  await press('Review');
  await press(button);
  await waitFor(() => expect(created).toBeDefined());
  return JSON.parse(JSON.stringify(created));
}

describe('the name field', () => {
  it('checks only what the user paused at, and holds back a name that is taken', async () => {
    await openForm('create', { owner });

    await enter('Name', 'Store');
    await screen.findByText('This is not a valid name.');
    const name = await input('Name');
    fireEvent.change(name, { target: { value: 'store-04' } });
    fireEvent.change(name, { target: { value: 'store-042' } });
    await screen.findByText('Another cluster has this name.');
    expect(backend.calls('clusters/store-04')).toEqual([]);

    await press('Next');
    await waitFor(() =>
      expect(document.querySelector('#root_name__error')).toHaveTextContent(
        'Another cluster has this name.',
      ),
    );
    expect(screen.queryByLabelText('Host')).toBeNull();

    await enter('Name', 'store-043');
    await screen.findByText('This name is available.');
    expect(screen.queryByText(/Another cluster has/)).toBeNull();
    await press('Next');
    expect(await input('Host')).toBeInTheDocument();
  });

  it("tells another Resource from a deleted cluster's entity", async () => {
    getEntityByRef.mockImplementation(async ({ name }) => ({
      metadata: {
        annotations: { 'backstage.io/managed-by-location': 'edge-cluster:old' },
        name,
      },
    }));
    await openForm('create');

    await enter('Name', 'database');
    await screen.findByText('Another resource in the catalog has this name.');
    await enter('Name', 'old');
    expect(await screen.findByText('This name is available.')).toBeVisible();
  });

  it.each([
    ['fails', dropConnection],
    ['hangs', () => new Promise<object>(() => {})],
    [
      'finds a cluster on a lost host',
      () => ({ ...cluster(), status: { phase: 'Unknown' } }),
    ],
  ])('lets the user go on if the check %s', async (_, handler) => {
    backend.handlers.cluster = handler;
    await openForm('create', { name: 'store-042', owner });

    await screen.findByText(/could not be checked/);
    await press('Next');

    expect(await input('Host')).toBeInTheDocument();
  });
});

describe('the fields fed by the options', () => {
  const first = { name: 'new', owner };

  it('offer what the platform team does, and send what is chosen', async () => {
    await openForm('create', first);
    await press('Next');

    await expectChoices('Host', ['Default (main)', 'main', 'north']);
    await expectChoices('Version', [
      'Default (v1.34+k3s1)',
      'v1.34+k3s1',
      'v1.33+k3s1',
    ]);
    await expectChoices('Profile', [
      'Default (small)',
      'small',
      'trial: For tests',
    ]);
    await enter('Host', 'north');
    await screen.findByText(/may not have worker pods/);
    await enter('Version', 'v1.33+k3s1');
    await enter('Profile', 'trial');
    await screen.findByText(/after at most 7d/);
    fireEvent.click(await input('hello'));
    await enter('message', '42');
    await enter('web.replicas', '2');
    fireEvent.click(await input('core'));

    const sent = await submit();
    expect(sent).toMatchObject({
      host: 'north',
      version: 'v1.33+k3s1',
      profile: 'trial',
    });
    expect(sent.addons).toEqual([{ name: 'hello' }, { name: 'core' }]);
    expect(JSON.parse(secrets.addonValues)).toEqual({
      hello: { message: '42', web: { replicas: 2 } },
    });
  });

  it('follow the distribution, and send no default', async () => {
    await openForm('create', {
      ...first,
      distribution: 'kubernetes',
      version: 'v1.33+k3s1',
      addons: [{ name: 'core' }],
    });
    await press('Next');

    await expectChoices('Version', ['Default (v1.34)', 'v1.34']);
    await screen.findByText(/Not on offer for this cluster/);
    fireEvent.click(await input('core'));

    const sent = await submit();
    expect(sent.addons).toEqual([]);
    expect([sent.host, sent.version, sent.profile]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  it('leave the version to a backup, and mark a value that is not on offer', async () => {
    await openForm('create', { ...first, fromBackup: { id: 'a' }, host: 'x' });
    await press('Next');

    await expectChoices('Version', [
      'As in the backup',
      ...OFFER.versions.map(({ version }) => version),
    ]);
    await expectChoices('Host', [
      'Default',
      'x (not on offer)',
      'main',
      'north',
    ]);
    expect(await input('Host')).toBeInvalid();
  });

  it('take typed values if the options cannot be loaded', async () => {
    backend.handlers.options = dropConnection;
    await openForm('store', first);
    await press('Next');

    await screen.findByText('The add-ons could not be loaded.');
    await waitFor(async () =>
      expect(await input('Host')).toHaveAttribute('type', 'text'),
    );
    await enter('Host', 'north');

    expect(await submit()).toMatchObject({ host: 'north' });
  });
});

describe('the dry run of a create', () => {
  const first = { name: 'new', owner };
  const expectError = (id: string, text: string) =>
    waitFor(() =>
      expect(document.querySelector(`#root_${id}__error`)).toHaveTextContent(
        text,
      ),
    );

  it("refuses another team as owner, in the form's words", async () => {
    backend.handlers['POST clusters'] = refuseField(
      403,
      'owner',
      'only members of x and admins may',
    );
    await openForm('create', first);
    await input('Owner');
    await press('Next');

    await expectError('owner', 'Choose a group that you belong to');
    expect(backend.calls('POST clusters')).toContainEqual({
      query: { dryRun: 'true' },
      body: first,
    });
    await enter('Owner', 'group:default/qa');
    expect(screen.queryByText(/Choose a group/)).toBeNull();
  });

  it('warns of an owner that the catalog lacks, and lets the user go on', async () => {
    const message = 'The catalog has no group "retial".';
    backend.handlers['POST clusters'] = ({ body }) => ({
      ...cluster(),
      warnings: JSON.stringify(body).includes('retial')
        ? [{ field: 'owner', message }]
        : [],
    });
    await openForm('create', { ...first, owner: 'retial' });
    await screen.findByText(message);
    await enter('Owner', owner);
    expect(screen.queryByText(message)).toBeNull();

    await enter('Owner', 'retial');
    await screen.findByText(message);
    await press('Next');
    expect(await input('Host')).toBeInTheDocument();
  });

  it.each([
    ['create', 'Schedule', 'backup_schedule'],
    ['store', 'Backup schedule', 'backupSchedule'],
  ])(
    'shows a bad cron line at its field in %s, until it is corrected',
    async (template, label, id) => {
      backend.handlers['POST clusters'] = call =>
        JSON.stringify(call.body).includes('"backup":{"schedule":"daily"}')
          ? refuseField(
              400,
              'backup.schedule',
              'must be five cron fields',
            )(call)
          : cluster();
      await openForm(template, first);
      await press('Next');
      await enter(label, 'daily');
      await press('Review');
      await expectError(id, 'Must be five cron fields.');

      await enter(label, 'never');
      expect(screen.queryByText(/Must be five/)).toBeNull();
      expect(await submit()).toMatchObject(first);
    },
  );

  it('shows a refusal that names no field at the host, though the host was left alone', async () => {
    backend.handlers['POST clusters'] = refuse(
      409,
      'ConflictError',
      'It is full',
    );
    await openForm('store', first);
    await press('Next');
    await expectChoices('Host', ['Default (main)', 'main', 'north']);
    await press('Review');

    await expectError('host', 'It is full');
    expect(await input('Host')).toBeInvalid();
  });

  it('shows a refused add-on at the add-ons, until it is unticked', async () => {
    backend.handlers['POST clusters'] = call =>
      JSON.stringify(call.body).includes('"addons":[{"name":"hello"}]')
        ? refuseField(400, 'addons.0.name', 'the add-on is withdrawn')(call)
        : cluster();
    await openForm('store', first);
    await press('Next');
    fireEvent.click(await input('hello'));
    await press('Review');
    await expectError('addons', 'The add-on is withdrawn.');

    fireEvent.click(await input('hello'));
    expect(await submit()).toMatchObject({ addons: [] });
  });

  it("counts a preview's workers in the check of its host", async () => {
    backend.handlers['POST clusters'] = call =>
      JSON.stringify(call.body).includes('"count":1')
        ? refuse(409, 'ConflictError', 'No room for a worker')(call)
        : cluster();
    await openForm('preview', first);
    await expectChoices('Host', ['Default (main)', 'main', 'north']);
    await press('Next');

    await expectError('host', 'No room for a worker');
    expect(await input('Host')).toBeInvalid();
  });

  it('is sent no unticked box, and a new label row that is valid', async () => {
    await openForm('create', { ...first, fromBackup: { keepIdentity: false } });
    await press('Next');
    await input('Schedule');
    fireEvent.click(document.querySelector('.object-property-expand')!);
    await submit();

    expect(backend.calls('POST clusters').at(-1)?.body).toEqual({
      ...first,
      labels: { newKey: '' },
    });
  });
});

it('the delete form suggests clusters, and holds back a mistyped name', async () => {
  backend.handlers.clusters = () => page([cluster()]);
  await openForm('delete');
  await enter('Name', 'store-04');
  await waitFor(() =>
    expect(document.querySelector('datalist option')).toHaveValue('store-042'),
  );
  await press('Review');
  await screen.findAllByText(/There is no cluster of this name/);

  await enter('Name', 'store-042');
  expect(await submit('Delete')).toMatchObject({ name: 'store-042' });
  expect(backend.requests('cluster')).toMatchObject([{ method: 'DELETE' }]);
  expect(backend.calls('cluster')[0].query).toEqual({ dryRun: 'true' });
});

it('the create form says when a cluster gets shared nodes, and lets it have its own', async () => {
  await openForm('create', { name: 'new', owner: sharer });
  await press('Next');
  await screen.findByText('Default (shared nodes)');
  await screen.findByText(/no device or worker can ever join/);

  await enter('Worker count', '0');
  await screen.findByText('Default (its own nodes)');
  await enter('Where pods run', 'false');

  expect(screen.queryByText(/can ever join/)).toBeNull();
  expect(await submit()).toMatchObject({
    workers: { shared: false, count: 0 },
  });
});

describe('the preview form', () => {
  it('reuses a preview of the same owner, and no other cluster', async () => {
    await openForm('preview', { name: 'store-042', owner });
    await screen.findByText('Another cluster has this name.');

    backend.handlers['clusters/pr-1'] = () => ({
      ...cluster(),
      labels: { purpose: 'preview' },
    });
    await enter('Name', 'pr-1');
    await screen.findByText(/will be updated/);
    await press('Next');
    expect(await input('Manifests')).toBeInTheDocument();
  });

  it('holds back workers that the owner may not have', async () => {
    backend.handlers['POST clusters'] = call =>
      JSON.stringify(call.body).includes('"count":1')
        ? refuseField(
            403,
            'workers.count',
            'see workerPods.allowedOwners',
          )(call)
        : cluster();
    await openForm('preview', { name: 'new', owner: 'group:default/qa' });
    await screen.findByText(/ask the platform team, or enter 0/);

    await press('Next');
    await waitFor(() =>
      expect(
        document.querySelector('#root_workerCount__error'),
      ).toHaveTextContent('may not have worker pods'),
    );
    await enter('Worker count', '0');
    await press('Next');

    expect(await input('Manifests')).toBeInTheDocument();
  });

  it('lets an owner with shared nodes go on without workers', async () => {
    await openForm('preview', { name: 'new', owner: sharer });
    await screen.findByText(/gets shared nodes/);
    await press('Next');

    expect(await input('Manifests')).toBeInTheDocument();
    expect(JSON.stringify(backend.calls('POST clusters'))).not.toContain(
      'count',
    );
  });

  it('asks for manifests, and keeps them out of the parameters', async () => {
    // As when a task is started over.
    await openForm('preview', { name: 'new', owner, manifestLines: 9 });
    await press('Next');
    await input('Manifests');
    await press('Review');
    await screen.findAllByText(/Paste the manifests/);

    await enter('Manifests', '# Nothing yet');
    await screen.findByText('These manifests hold no object.');
    await enter('Manifests', 'kind: Pod\n  name: a');
    await screen.findByText(/at line 1, column \d+$/);

    const manifests = 'kind: Secret\nstringData: { key: hunter2 }\n';
    await enter('Manifests', manifests);

    expect(await submit()).toEqual({
      name: 'new',
      owner,
      ttl: '8h',
      manifestLines: 2,
    });
    expect(secrets).toEqual({ manifests });
  });
});

it('the backup field lists the completed backups of the named cluster, and drops a choice with its name', async () => {
  const id = '3f2a9c81d4e7-20270131030000-a1b2c3';
  const createdAt = '2027-01-15T03:00:00Z';
  backend.handlers.backups = ({ query }) =>
    page(
      query.cluster === 'store-042' && query.phase === 'Completed'
        ? [{ id, createdAt, reason: 'Scheduled', version: 'v1.34+k3s1' }]
        : [],
    );
  await openForm('restore');

  await screen.findByText("Enter the cluster's name first.");
  const choose = async () => {
    await enter('Name', 'store-042');
    await expectChoices('Backup', [
      'Choose a backup',
      expect.stringMatching(/2027.*, scheduled, v1\.34\+k3s1$/),
    ]);
    await enter('Backup', id);
  };
  await choose();
  await enter('Name', 'other');
  await screen.findByText('other has no completed backup that you may see.');
  await expectChoices('Backup', ['Choose a backup']);
  await choose();

  expect(await submit('Restore')).toEqual({
    name: 'store-042',
    backupId: id,
    backUpFirst: true,
  });
});
