import { randomBytes } from 'node:crypto';
import { parse } from 'yaml';
import {
  admin,
  eventually,
  findEntity,
  guest,
  GUESTS,
  hostKubectl,
  kubectlWith,
  request,
  requestBackstage,
  runTemplate,
  SYSTEM_NAMESPACE,
  uniqueName,
  waitForPhase,
} from '../harness';
import {
  oneStepTemplate,
  registerTemplates,
  type Step,
} from '../templates/customTemplates';
import { readBackendLog } from './fixtures';

const name = uniqueName('marked');
const here = `/clusters/${name}`;
const newMarker = () => `m${randomBytes(12).toString('hex')}`;
const PLANTED = {
  addonValue: newMarker(),
  catalogValue: newMarker(),
  releaseValue: newMarker(),
  secretData: newMarker(),
  serverEnv: newMarker(),
  joinSecret: randomBytes(8).toString('hex'),
};

const secret = (data: string, secretName = 'marked') =>
  JSON.stringify({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: secretName },
    stringData: { key: data },
  });
const RELEASE = { repository: 'sandbox', chart: 'hello' };
const fromSecrets = (key: keyof typeof PLANTED) => `\${{ secrets.${key} }}`;
const helm = (release: string, values: object): Step => ({
  action: 'edgeCluster:helmInstall',
  input: { name, release, ...RELEASE, values: { replicas: 0, ...values } },
});
const STEPS: Record<string, Step> = {
  create: {
    action: 'edgeCluster:create',
    input: {
      name,
      owner: GUESTS,
      addons: [
        {
          name: 'hello',
          values: { message: fromSecrets('addonValue'), replicas: 0 },
        },
      ],
    },
  },
  apply: {
    action: 'edgeCluster:apply',
    input: { name, content: secret(fromSecrets('secretData')) },
  },
  install: helm('good', { message: fromSecrets('releaseValue') }),
  'bad-apply': {
    action: 'edgeCluster:apply',
    input: {
      name,
      content: secret(fromSecrets('secretData'))
        .replace('stringData', 'data')
        .replace('"key"', '"bad key"'),
    },
  },
  'bad-install': helm('bad', { poison: fromSecrets('releaseValue') }),
  'bad-update': {
    action: 'edgeCluster:update',
    input: {
      name,
      addons: [
        { name: 'hello', values: { closed: fromSecrets('addonValue') } },
      ],
    },
  },
};

/** Text as it is, and as part of base64 text, where it may begin at any of three offsets. */
function formsOf(marker: string): string[] {
  const encoded = [0, 1, 2].map(skip => {
    const rest = marker.slice(skip);
    return btoa(rest.slice(0, rest.length - (rest.length % 3)));
  });
  return [marker, ...encoded];
}

function leaks(
  markers: Record<string, string>,
  places: Record<string, unknown>,
): string[] {
  return Object.entries(places).flatMap(([place, content]) => {
    const text = JSON.stringify(content);
    return Object.entries(markers)
      .filter(([, marker]) => formsOf(marker).some(form => text.includes(form)))
      .map(([key]) => `${key} in ${place}`);
  });
}

/** A piece of each of the cluster's private keys and static tokens. */
async function identityMarkers(
  namespace: string,
): Promise<Record<string, string>> {
  const { data } = await hostKubectl.json<{ data: Record<string, string> }>([
    'get',
    'secret/identity',
    `--namespace=${namespace}`,
  ]);
  const pieces = Object.entries(data)
    .map(([file, encoded]) => [file, atob(encoded)])
    .filter(
      ([, text]) => text.length >= 16 && !/CERTIFICATE|PUBLIC KEY/.test(text),
    )
    .map(([file, text]) => [
      file,
      text.includes('PRIVATE KEY') ? text.split('\n')[2].slice(0, 24) : text,
    ]);
  return Object.fromEntries(pieces);
}

beforeAll(() =>
  registerTemplates(
    STEPS,
    {},
    {
      edgeCluster: {
        profiles: { default: { serverEnv: { MARKED: PLANTED.serverEnv } } },
        addons: {
          hello: {
            values: { extra: PLANTED.catalogValue },
            openValues: ['message', 'replicas', 'poison'],
          },
        },
      },
    },
  ),
);

it('shows no key, token or value in logs, errors, status, events, entities or task records', async () => {
  const places: Record<string, unknown> = {};

  for (const [template, step] of Object.entries(STEPS)) {
    const dryRun = await requestBackstage(
      'guest',
      'POST',
      '/scaffolder/v2/dry-run',
      {
        template: oneStepTemplate(template, step),
        values: {},
        secrets: PLANTED,
        directoryContents: [],
      },
    );
    const task = await runTemplate('guest', template, {}, PLANTED);
    expect([template, task.status]).toEqual([
      template,
      template.startsWith('bad') ? 'failed' : 'completed',
    ]);
    expect(template.startsWith('bad') || dryRun.status === 200).toBe(true);
    const record = await requestBackstage(
      'admin',
      'GET',
      `/scaffolder/v2/tasks/${task.id}`,
    );
    places[`the task ${template}`] = [dryRun, task, record];
  }

  // The scaffolder hides a task's secrets by itself, so these go straight to the API.
  const token = `marked.${PLANTED.joinSecret}`;
  await guest.createJoinToken(name, { token });
  const { kubeconfig } = await guest.createKubeconfig(name, {});
  const failures = await Promise.all([
    request('guest', 'POST', `${here}/join-tokens`, { token }),
    request('guest', 'POST', `${here}/join-tokens`, { token: `${token}!` }),
    request('contractor', 'POST', `${here}/join-tokens`, { token }),
    request('guest', 'POST', `${here}/join-tokens`, `{ "token": "${token}`),
    request('guest', 'POST', `${here}/manifests`, {
      content: secret(PLANTED.secretData, 'Bad Name'),
    }),
    request('guest', 'POST', `${here}/manifests`, {
      content: `kind: Secret\ndata: { key: ${PLANTED.secretData}`,
    }),
    request('guest', 'POST', `${here}/manifests?dryRun=true`, {
      content: secret(PLANTED.secretData)
        .replace('"key":', '"key":[')
        .replace('"}}', '"]}}'),
    }),
    request('guest', 'PUT', `${here}/releases/default/other`, {
      ...RELEASE,
      values: PLANTED.releaseValue,
    }),
    request('guest', 'PATCH', here, {
      addons: [{ name: 'hello', values: { closed: PLANTED.addonValue } }],
    }),
  ]);
  expect(failures.map(({ status }) => status)).toEqual([
    409, 400, 403, 400, 400, 400, 400, 400, 400,
  ]);

  // The markers did arrive, and the search does find them.
  const inside = await kubectlWith(kubeconfig)([
    'get',
    'configmaps,secrets',
    '--all-namespaces',
    '--output=json',
  ]);
  const arrived = [
    'addonValue',
    'catalogValue',
    'releaseValue',
    'secretData',
    'joinSecret',
  ];
  expect(leaks(PLANTED, { inside })).toEqual(
    arrived.map(key => `${key} in inside`),
  );

  const { status } = await waitForPhase(name, 'Ready');
  await guest.updateCluster(name, {
    addons: [{ name: 'hello', values: { poison: PLANTED.addonValue } }],
  });
  places['the status of a failed add-on'] = await eventually(async () => {
    const failed = (await guest.getCluster(name)).status;
    expect(failed.addons?.[0].message).toContain('the chart was poisoned with');
    return failed;
  });

  const identity = await identityMarkers(status.namespace);
  expect(Object.keys(identity).length).toBeGreaterThan(4);
  const markers = {
    ...PLANTED,
    ...identity,
    kubeconfigToken: parse(kubeconfig).users[0].user.token.slice(-40),
  };
  expect(
    leaks(markers, {
      ...places,
      failures,
      status,
      entity: await findEntity(name),
      "a stranger's view": await request(
        'contractor',
        'GET',
        `/clusters?q=${name}`,
      ),
      options: await admin.getOptions(),
      events: await admin.listEvents(name, { limit: 1000 }),
      releases: await admin.listReleases(name),
      kubeconfigs: await admin.listKubeconfigs(name),
      'join tokens': await admin.listJoinTokens(name),
      "the host's events": await Promise.all(
        [SYSTEM_NAMESPACE, status.namespace].map(namespace =>
          hostKubectl([
            'get',
            'events',
            `--namespace=${namespace}`,
            '--output=json',
          ]),
        ),
      ),
      'the log and audit events': readBackendLog(),
    }),
  ).toEqual([]);
});
