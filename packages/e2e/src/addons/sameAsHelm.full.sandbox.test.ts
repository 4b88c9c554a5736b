import { join } from 'node:path';
import { chance, SEED } from '../faults/seed';
import {
  createReadyCluster,
  eventually,
  guest,
  type Kubectl,
  kubectlFor,
  request,
} from '../harness';
import {
  asFiles,
  chartOf,
  type Folder,
  settledRelease,
  writeFolder,
} from '../support/charts';
import { type Helm, helmFor } from '../support/helmCommand';

type Step =
  | { do: 'upgrade'; version: 1 | 2; files: string[]; values?: object }
  | { do: 'kubectl'; args: string[] }
  | { do: 'uninstall' };

interface Stored {
  kind: string;
  metadata: { name: string; labels?: object };
  spec?: { replicas?: number; template?: object };
  data?: object;
}

function chart(version: 1 | 2): Folder {
  const object = (kind: string, name: string, rest: string) =>
    `apiVersion: v1\nkind: ${kind}\nmetadata: { name: ${name}, labels: { tier: {{ .Values.tier }} } }\n${rest}`;
  const templates = {
    check: '{{ if .Values.poison }}{{ fail "poisoned" }}{{ end }}',
    settings: object(
      'ConfigMap',
      'settings',
      `data: { all: {{ toJson .Values | quote }}, only${version}: a }`,
    ),
    only: object('ConfigMap', `only${version}`, ''),
    optional: `{{ if .Values.secret }}\n${object(
      'Secret',
      'optional',
      'stringData: { key: {{ quote .Values.secret }} }',
    )}\n{{ end }}`,
    app: `apiVersion: apps/v1
kind: Deployment
metadata: { name: app }
spec:
  replicas: {{ .Values.replicas }}
  selector: { matchLabels: { app: a } }
  template:
    metadata: { labels: { app: a } }
    spec: { containers: [{ name: main, image: app.invalid/app:v${version} }] }`,
  };
  return {
    ...chartOf(templates, { version: `${version}.0.0` }),
    'values.yaml': `{ tier: t${version}, replicas: 0, nested: { a: ${version}, b: default } }`,
    'a.yaml': 'secret: from-a\nnested: { a: yes, list: [1, 2] }\nmode: 0644',
    'b.yaml': 'tier: b\n---\nnested: { b: null, list: [3] }',
    'empty.yaml': '# Nothing',
  };
}

/** Every sequence has each kind of step. The seed decides their order and their details. */
function sequenceOf(number: number): Step[] {
  let draws = 0;
  const below = (limit: number): number =>
    Math.floor(chance(`helm ${number} ${draws++}`) * limit);
  const pick = <T>(...choices: T[]): T => choices[below(choices.length)];
  const upgrade = (values?: object, files: string[] = []): Step => ({
    do: 'upgrade',
    version: pick(1, 2),
    files,
    values,
  });
  const someValues = (): object =>
    pick<object>(
      { tier: 'inline', replicas: 1 },
      { secret: 'inline', nested: { b: null } },
      { nested: { c: 12345678 } },
    );
  const byHand = (...commands: string[]): Step => ({
    do: 'kubectl',
    args: pick(...commands).split(' '),
  });
  const pairs: Step[][] = [
    [upgrade(someValues()), upgrade()],
    [upgrade(someValues()), upgrade({})],
    [
      upgrade(someValues(), pick(['a.yaml', 'b.yaml'], ['b.yaml', 'a.yaml'])),
      upgrade(undefined, pick(['empty.yaml'], ['a.yaml'])),
    ],
    [upgrade({ poison: true }), upgrade()],
    [
      byHand(
        'scale deployment/app --replicas=2',
        'set image deployment/app main=app.invalid/by-hand',
      ),
      byHand(
        'label configmap/settings tier=by-hand extra=by-hand --overwrite',
        'patch configmap/settings --patch={"data":{"all":"x","extra":"x"}}',
      ),
      upgrade(),
    ],
    [
      byHand('delete configmap/settings', 'delete deployment/app'),
      upgrade(pick(undefined, someValues())),
    ],
    [{ do: 'uninstall' }, upgrade()],
  ];
  const steps = [upgrade(someValues())];
  while (pairs.length > 0) {
    steps.push(...pairs.splice(below(pairs.length), 1)[0]);
  }
  return steps;
}

let name: string;
let kubectl: Kubectl;
let helm: Helm;

beforeAll(async () => {
  ({ name } = await createReadyCluster({ storage: { ephemeral: true } }));
  [kubectl, helm] = [await kubectlFor(name), await helmFor(name)];
});

/** Whether the step has succeeded. */
async function throughRoute(namespace: string, step: Step): Promise<boolean> {
  const release = { namespace, name: 'app' };
  if (step.do === 'upgrade') {
    await guest.installRelease(name, release, {
      chart: '.',
      files: asFiles(chart(step.version)),
      valuesFiles: step.files,
      values: step.values as Record<string, unknown> | undefined,
    });
    return (await settledRelease(name, release)).phase === 'Deployed';
  }
  if (step.do === 'kubectl') {
    return throughHelm(namespace, step);
  }
  await guest.uninstallRelease(name, release);
  const path = `/clusters/${name}/releases/${namespace}/app`;
  await eventually(async () =>
    expect((await request('guest', 'GET', path)).status).toBe(404),
  );
  return true;
}

async function throughHelm(namespace: string, step: Step): Promise<boolean> {
  const inNamespace = `--namespace=${namespace}`;
  if (step.do !== 'upgrade') {
    await (step.do === 'kubectl'
      ? kubectl([...step.args, inNamespace])
      : helm('uninstall', 'app', inNamespace));
    return true;
  }
  const { version, files, values } = step;
  const folder = writeFolder(chart(version));
  const isReset = values && Object.keys(values).length === 0;
  return helm(
    ...['upgrade', '--install', 'app', folder, inNamespace],
    ...['--create-namespace', '--force-conflicts'],
    ...files.map(file => `--values=${join(folder, file)}`),
    ...(values ? [`--set-json=${JSON.stringify(values)}`] : []),
    ...(isReset ? ['--reset-values'] : []),
  ).then(
    () => true,
    error => (/poisoned/.test(error.message) ? false : Promise.reject(error)),
  );
}

/** A namespace's objects, and the revision and values of its release. */
async function stateOf(namespace: string): Promise<object> {
  const { items } = await kubectl.json<{ items: Stored[] }>([
    ...['get', 'configmaps,secrets,deployments', `--namespace=${namespace}`],
    '--selector=app.kubernetes.io/managed-by=Helm',
  ]);
  const objects = items.map(({ kind, metadata, spec, data }) => ({
    id: `${kind}/${metadata.name}`,
    labels: metadata.labels,
    spec,
    data,
  }));
  const status = await helm(
    'status',
    'app',
    `--namespace=${namespace}`,
    '--output=json',
  ).catch(error =>
    /not found/.test(error.message) ? '{}' : Promise.reject(error),
  );
  const { version, config = {}, info } = JSON.parse(status);
  return { objects, version, config, status: info?.status };
}

it.each([1, 2])(
  `the route ends each step of sequence %i as helm upgrade --install does (seed ${SEED})`,
  async number => {
    const [ours, theirs] = [`ours-${number}`, `theirs-${number}`];
    for (const [index, step] of sequenceOf(number).entries()) {
      const outcome = async (namespace: string, take: typeof throughHelm) => ({
        index,
        step,
        hasSucceeded: await take(namespace, step),
        state: await stateOf(namespace),
      });
      const [got, wanted] = await Promise.all([
        outcome(ours, throughRoute),
        outcome(theirs, throughHelm),
      ]);
      expect(got).toEqual(wanted);
    }
    expect(await stateOf(ours)).toMatchObject({
      status: 'deployed',
      objects: expect.arrayContaining([
        expect.objectContaining({ id: 'Deployment/app' }),
      ]),
    });
  },
);
