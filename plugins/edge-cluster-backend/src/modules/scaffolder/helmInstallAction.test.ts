import { createMockDirectory } from '@backstage/backend-test-utils';
import type { JsonObject } from '@backstage/types';
import type {
  Release,
  SourceFile,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { releaseBusy } from '../../util/releaseBusy';
import { refuse, type SentRequest } from '../shared/__testUtils__/ScriptedApi';
import {
  ActionHarness,
  nextPoll,
  refuseAsleep,
} from './__testUtils__/ActionHarness';

describe('edgeCluster:helmInstall', () => {
  const chart = { repository: 'platform', chart: 'web', version: '1.0.0' };
  let harness: ActionHarness;
  let send: jest.Mock<unknown, [SentRequest]>;
  let release: Partial<Release>;
  const showRelease = (change: Partial<Release>) =>
    harness.api.routes.getRelease.mockImplementation(() => ({
      ...release,
      ...change,
    }));
  beforeEach(() => {
    harness = ActionHarness.ready();
    send = harness.api.routes.installRelease.mockImplementation(
      ({ params }) => {
        release = {
          namespace: params.namespace,
          name: params.release,
          requestedVersion: '1.0.0',
          phase: 'Installing',
        };
        return release;
      },
    );
    showRelease({});
  });
  const install = (input: JsonObject = {}, overrides = {}) =>
    harness.run(
      'edgeCluster:helmInstall',
      { name: 'a', release: 'shop', ...chart, ...input },
      overrides,
    );

  it.each(['Deployed', 'Failed'] as const)(
    'takes no last known %s for the outcome',
    async phase => {
      showRelease({ phase, stale: true, staleReason: 'It does not answer' });
      await expect(install({ timeout: '1s' })).rejects.toThrow(
        /^Timed out .*It does not answer/,
      );
    },
  );

  it('sends the values as given, logs none, and waits until Deployed', async () => {
    const values = {
      password: 'hunter2',
      tag: '',
      pod: { limits: {} },
      a: null,
    };
    const run = install({ namespace: 'tills', values });
    await nextPoll();
    showRelease({ phase: 'Deployed', revision: 1 });
    expect(await run).toMatchObject({
      name: 'a',
      phase: 'Ready',
      release: 'shop',
      namespace: 'tills',
      releasePhase: 'Deployed',
      version: '1.0.0',
      revision: 1,
    });
    expect(send.mock.calls.map(([{ body }]) => body)).toEqual([
      { ...chart, values, wait: true, timeout: '8m' },
    ]);
    expect(harness.log.at(-1)).toContain('Release tills/shop is Deployed');
    expect(harness.log.join()).not.toContain('hunter2');
  });

  it("outputs the URLs of the release's Ingresses", async () => {
    const own = {
      namespace: 'default',
      name: 'web',
      url: 'http://a.localhost',
    };
    const { namespace, name } = own;
    const ingress = { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress' };
    harness.show({ workers: { shared: true } });
    harness.api.routes.listUrls.mockReturnValue({
      items: [{ ...own, namespace: 'back' }, own],
    });
    showRelease({
      phase: 'Deployed',
      objects: [{ ...ingress, namespace, name, state: 'Ready' }],
    });

    expect(await install()).toMatchObject({ urls: [own] });
  });

  describe('once the release is Deployed', () => {
    const showJob = (state: 'Pending' | 'Failed' | 'Ready') =>
      showRelease({
        phase: 'Deployed',
        ready: state === 'Ready',
        message: `Job seed: ${state}`,
        objects: [{ apiVersion: 'batch/v1', kind: 'Job', name: 'seed', state }],
      });

    it.each([
      ['Ready', 'is Deployed and ready'],
      ['Failed', 'Release default/shop failed: Job seed: Failed'],
      ['Pending', 'Timed out after 2s on cluster a: Job seed: Pending'],
    ] as const)('waits for an object that ends up %s', async (state, text) => {
      showJob('Pending');
      const outcome = install({ timeout: '2s' }).then(
        () => harness.log.at(-1),
        String,
      );
      await nextPoll();
      showJob(state);
      expect(await outcome).toContain(text);
    });

    it('does not wait for a readiness that is unknown', async () => {
      showRelease({ phase: 'Deployed' });
      await install({ timeout: '2s' });
      expect(harness.log.at(-1)).toContain('whether it is ready is unknown');
    });
  });

  describe("while another request's Helm runs", () => {
    beforeEach(() => {
      const { name, message } = releaseBusy({ namespace: 'a', name: 'shop' });
      send.mockImplementationOnce(() => refuse(409, name, message));
      showRelease({ phase: 'Installing' });
    });

    it.each([
      ['has failed', () => ({ phase: 'Failed' })],
      ['has uninstalled', () => refuse(404, 'NotFoundError', 'No release')],
    ])('sends its request again once that %s', async (_, answer) => {
      const run = install({ wait: false });
      await nextPoll();
      harness.api.routes.getRelease.mockImplementation(answer);
      expect(await run).toMatchObject({ releasePhase: 'Installing' });
      const [[first], [second]] = send.mock.calls;
      expect(second.body).toEqual(first.body);
    });

    it('only reads, until its timeout', async () => {
      await expect(install({ timeout: '3s' })).rejects.toThrow(
        /^Timed out .*another request that changes release default\/shop/,
      );
      expect(send).toHaveBeenCalledTimes(1);
    });
  });

  it('tells no values from empty ones', async () => {
    await install({ wait: false });
    await install({ wait: false, values: {} });
    const [[kept], [reset]] = send.mock.calls;
    expect(kept.body).not.toHaveProperty('values');
    expect(reset.body).toHaveProperty('values', {});
  });

  describe('with files in the workspace', () => {
    const needs = (...paths: string[]) =>
      JSON.stringify({
        name: 'a',
        version: '1.0.0',
        dependencies: paths.map(path => ({
          name: 'b',
          repository: `file://${path}`,
        })),
      });
    const root = createMockDirectory({
      content: {
        'outside/Chart.yaml': needs(),
        workspace: {
          'charts/shop/Chart.yaml': needs('../common/', '../../../outside'),
          'charts/shop/prod.yaml': 'a: 1',
          'charts/common/Chart.yaml': needs('../base', '../shop'),
          'charts/base/Chart.yaml': needs(),
          'charts/unrelated/Chart.yaml': needs(),
          'env/eu.yaml': 'a: 2',
        },
      },
    });
    const sent = async (input: JsonObject) => {
      await install(
        { wait: false, ...input },
        { workspacePath: root.resolve('workspace') },
      );
      const body = send.mock.calls[0][0].body as { files: SourceFile[] };
      return { ...body, files: body.files.map(({ name }) => name) };
    };
    const folder = { repository: '', version: '' };

    it('sends a folder, its file:// dependencies in the workspace and the values files, each once', async () => {
      expect(
        await sent({
          ...folder,
          chart: './charts/shop/',
          valuesFiles: ['./env/eu.yaml', 'charts/shop/prod.yaml'],
        }),
      ).toMatchObject({
        chart: 'charts/shop',
        valuesFiles: ['env/eu.yaml', 'charts/shop/prod.yaml'],
        files: [
          'charts/shop/Chart.yaml',
          'charts/shop/prod.yaml',
          'charts/common/Chart.yaml',
          'charts/base/Chart.yaml',
          'env/eu.yaml',
        ],
      });
    });

    it("sends only the values files for a repository's chart", async () => {
      expect(await sent({ valuesFiles: ['env/eu.yaml'] })).toMatchObject({
        ...chart,
        files: ['env/eu.yaml'],
      });
    });

    it.each<[JsonObject, string]>([
      [folder, 'web is not a folder in the workspace'],
      [{ ...folder, chart: '../outside' }, 'is outside the workspace'],
      [{ valuesFiles: ['gone.yaml'] }, 'gone.yaml is not a file'],
    ])('refuses %j', async (input, message) => {
      await expect(sent(input)).rejects.toThrow(message);
    });
  });

  it.each([
    ['90s', '1m12s'],
    ['2h', '1h'],
  ])('without wait and with %s gives Helm %s', async (given, timeout) => {
    expect(await install({ wait: false, timeout: given })).toMatchObject({
      namespace: 'default',
      releasePhase: 'Installing',
    });
    expect(send.mock.calls[0][0].body).toMatchObject({ wait: false, timeout });
  });

  it.each<[string, () => void]>([
    [
      'Release default/shop failed: No such chart',
      () => showRelease({ phase: 'Failed', message: 'No such chart' }),
    ],
    [
      'Release default/shop is being uninstalled',
      () => showRelease({ phase: 'Uninstalling' }),
    ],
    [
      'There is no release shop',
      () =>
        harness.api.routes.getRelease.mockImplementation(() =>
          refuse(404, 'NotFoundError', 'There is no release shop'),
        ),
    ],
    [
      'Timed out after 2s on cluster a: Pulling',
      () => showRelease({ message: 'Pulling' }),
    ],
    ['Cancelled', () => harness.cancel.abort()],
  ])('ends with "%s"', async (message, event) => {
    const outcome = install({ timeout: '2s' }).then(String, String);
    await nextPoll();
    event();
    expect(await outcome).toContain(message);
  });

  it('repeats a request that was lost, but not one that is refused', async () => {
    send
      .mockRejectedValueOnce(new TypeError('fetch failed'))
      .mockImplementationOnce(() =>
        refuse(409, 'ConflictError', 'It belongs to an add-on'),
      );
    await expect(install()).rejects.toThrow('It belongs to an add-on');
    expect(send.mock.calls[1][0].body).toEqual(send.mock.calls[0][0].body);
  });

  it('only checks in a dry run, where the cluster may be missing', async () => {
    await install({}, { isDryRun: true });
    expect(await install({ name: 'b' }, { isDryRun: true })).toEqual({
      name: 'b',
    });
    expect(send).toHaveBeenCalledTimes(1);
    expect(harness.api.writes('installRelease')).toEqual([]);
  });

  it("fails at once on a sleeping cluster, in the API's words", async () => {
    send.mockImplementation(refuseAsleep);
    await expect(install()).rejects.toThrow(
      /^The cluster "a" is asleep. Set sleeping to false to wake it.$/,
    );
    expect(send).toHaveBeenCalledTimes(1);
  });
});
