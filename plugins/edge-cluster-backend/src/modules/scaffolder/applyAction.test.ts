import { createMockDirectory } from '@backstage/backend-test-utils';
import type { JsonObject } from '@backstage/types';
import { refuse, type SentRequest } from '../shared/__testUtils__/ScriptedApi';
import {
  ActionHarness,
  nextPoll,
  refuseAsleep,
} from './__testUtils__/ActionHarness';

describe('edgeCluster:apply', () => {
  const workspace = createMockDirectory({
    content: { 'deploy/web.yaml': 'kind: Deployment' },
  });
  const content = '\r\npassword: hunter2\r\n';
  const web = {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    namespace: 'shop',
    name: 'web',
  };
  const pending = { ...web, state: 'Pending', message: '0/1 ready' };
  let harness: ActionHarness;
  let send: jest.Mock<unknown, [SentRequest]>;
  const answerWith = (objects: object[], ready = false) =>
    send.mockImplementation(() => ({ ready, objects }));
  beforeEach(() => {
    harness = ActionHarness.ready();
    send = harness.api.routes.applyManifests;
    answerWith([pending]);
  });
  const apply = (input: JsonObject = {}, overrides = {}) =>
    harness.run(
      'edgeCluster:apply',
      { name: 'a', content, ...input },
      { workspacePath: workspace.path, ...overrides },
    );

  it('outputs the URLs of its own Ingresses, unless the caller may not see them', async () => {
    const own = { namespace: 'shop', name: 'web', url: 'http://a.localhost' };
    const { listUrls } = harness.api.routes;
    harness.show({ workers: { shared: true } });
    answerWith([{ ...web, kind: 'Ingress', state: 'Ready' }], true);
    listUrls.mockReturnValue({ items: [{ ...own, name: 'office' }, own] });
    expect(await apply()).toMatchObject({ urls: [own] });

    listUrls.mockReturnValue(refuse(403, 'NotAllowedError', 'No looking'));
    expect(await apply()).toMatchObject({ urls: [] });
  });

  it('repeats the call until every object is ready, and logs no manifest', async () => {
    const run = apply({ paths: ['deploy'], namespace: 'shop' });
    await nextPoll();
    answerWith([{ ...web, state: 'Ready' }], true);
    expect(await run).toEqual({
      name: 'a',
      id: 'id1',
      entityRef: 'resource:default/a',
      endpoint: 'https://a.example.com',
      phase: 'Ready',
      objects: [expect.objectContaining({ ...web, state: 'Ready' })],
      urls: [],
    });
    const files = [{ name: 'deploy/web.yaml', content: 'kind: Deployment' }];
    const request = { content, files, namespace: 'shop' };
    expect(send.mock.calls[0][0].body).toEqual(request);
    expect(send.mock.lastCall?.[0].body).toEqual({
      content: JSON.stringify({
        kind: 'List',
        items: [
          {
            apiVersion: 'apps/v1',
            kind: 'Deployment',
            metadata: { name: 'web', namespace: 'shop' },
          },
        ],
      }),
      namespace: 'shop',
      onlyWait: true,
      waitFor: '20s',
    });
    expect(harness.log[0]).toContain('Applied 1 object to cluster a');
    expect(harness.log.join()).not.toContain('hunter2');
  });

  it('sends the inventory and the accepted loss, and logs what was pruned and kept', async () => {
    const kept = [
      { ...web, name: 'db', reason: 'Loss', message: 'It has data.' },
    ];
    send.mockReturnValue({ ready: true, objects: [], pruned: [web], kept });

    expect(await apply({ inventory: 'shop', acceptLoss: true })).toMatchObject({
      pruned: [web],
      kept,
    });
    expect(send.mock.calls).toMatchObject([
      [{ body: { inventory: 'shop' }, query: { acceptLoss: 'true' } }],
    ]);
    expect(harness.log.join()).toMatch(
      /Pruned Deployment shop\/web.*Not pruned: Deployment shop\/db: It has data/,
    );
  });

  it('returns what is pending when told not to wait', async () => {
    const { objects } = await apply({ wait: false, namespace: '' });
    expect(objects).toMatchObject([{ state: 'Pending' }]);
    expect(send).toHaveBeenCalledTimes(1);
  });

  it('fails on a Failed object, and names only those', async () => {
    answerWith([
      pending,
      {
        ...web,
        kind: 'Job',
        state: 'Failed',
        message: 'Out of retries',
      },
    ]);
    await expect(apply()).rejects.toThrow(
      /^Failed in cluster a: Job shop\/web: Out of retries$/,
    );
  });

  it("leaves a container's last words out of its error and its output", async () => {
    const message = 'It ended with code 1: the password hunter2 is wrong';
    answerWith([{ ...web, state: 'Failed', message }]);

    await expect(apply()).rejects.toThrow(/It ended with code 1\.$/);
    expect(JSON.stringify(await apply({ wait: false }))).not.toContain(
      'hunter2',
    );
  });

  it('names the first few objects that a timeout waited for', async () => {
    answerWith(Array(7).fill(pending));
    await expect(apply({ timeout: '1s' })).rejects.toThrow(
      /^Timed out .*: (Deployment shop\/web: 0\/1 ready; ){5}and 2 more$/,
    );
  });

  it('stops when cancelled', async () => {
    const outcome = apply().then(String, String);
    await nextPoll();
    harness.cancel.abort();
    expect(await outcome).toContain('Cancelled');
  });

  it.each<[string, () => unknown]>([
    ['a proxy gives up', () => refuse(504, 'Error', 'Gateway Timeout')],
    [
      'the connection is cut',
      () => Promise.reject(new TypeError('fetch failed')),
    ],
  ])(
    'repeats an apply once, and only after it has ended, when %s',
    async (_what, fault) => {
      send.mockImplementation(fault);
      const outcome = apply().catch(String);
      await nextPoll();
      await nextPoll();
      expect(send).toHaveBeenCalledTimes(1);
      const later = Date.now() + 100_000;
      const now = jest.spyOn(Date, 'now').mockReturnValue(later);
      const message = await outcome;
      now.mockRestore();
      expect(message).toContain('twice got no answer');
      expect(send).toHaveBeenCalledTimes(2);
    },
  );

  it('soon repeats an apply that never reached the backend', async () => {
    send.mockRejectedValueOnce(
      new TypeError('fetch failed', { cause: { code: 'ECONNREFUSED' } }),
    );
    await apply({ wait: false, timeout: '2s' });
    expect(send).toHaveBeenCalledTimes(2);
  });

  it("fails with the API's words for a bad manifest", async () => {
    send.mockImplementation(() =>
      refuse(400, 'InputError', 'deploy/web.yaml, line 1: no name'),
    );
    await expect(apply()).rejects.toThrow('deploy/web.yaml, line 1: no name');
    expect(send).toHaveBeenCalledTimes(1);
  });

  it.each<[JsonObject, string]>([
    [
      { content: undefined },
      'content: is required, unless paths or kustomization',
    ],
    [
      { kustomization: 'deploy' },
      'deploy is not a folder with a kustomization',
    ],
    [{ kustomization: 'a', paths: ['b'] }, 'cannot go with paths'],
    [{ content: undefined, paths: [] }, 'content: is required'],
    [{ paths: [''] }, 'paths.0: must not be empty'],
    [{ paths: ['deploy', 'gone'] }, 'gone matches no file'],
  ])('sends nothing for %j', async (input, message) => {
    await expect(apply(input)).rejects.toThrow(message);
    expect(send).not.toHaveBeenCalled();
  });

  it('only checks in a dry run, where the cluster may be missing', async () => {
    await apply({}, { isDryRun: true });
    expect(await apply({ name: 'b' }, { isDryRun: true })).toEqual({
      name: 'b',
    });
    expect(send.mock.calls).toMatchObject([
      [{ params: { name: 'a' }, query: { dryRun: 'true' } }],
    ]);
  });

  it("fails at once on a sleeping cluster, in the API's words", async () => {
    send.mockImplementation(refuseAsleep);
    await expect(apply()).rejects.toThrow(
      /^The cluster "a" is asleep. Set sleeping to false to wake it.$/,
    );
    expect(send).toHaveBeenCalledTimes(1);
  });
});

describe('edgeCluster:apply with onlyCheck', () => {
  const check = (content: string) =>
    new ActionHarness().run('edgeCluster:apply', {
      name: 'a',
      content,
      onlyCheck: true,
    });

  it('needs no cluster', async () => {
    expect(
      await check('{ apiVersion: v1, kind: Pod, metadata: { name: a } }'),
    ).toEqual({ name: 'a' });
  });

  it.each(['kind: Pod\n  name: a', '# Nothing yet', 'kind: Pod'])(
    'refuses %j',
    async content => {
      await expect(check(content)).rejects.toMatchObject({
        name: 'InputError',
      });
    },
  );
});

it('edgeCluster:apply adds its failureNote to an error', async () => {
  const harness = ActionHarness.ready();
  harness.api.routes.applyManifests.mockImplementation(() =>
    refuse(400, 'InputError', 'No such kind'),
  );

  await expect(
    harness.run('edgeCluster:apply', {
      name: 'a',
      content: 'kind: Till',
      failureNote: 'It is kept.',
    }),
  ).rejects.toThrow('No such kind. It is kept.');
});
