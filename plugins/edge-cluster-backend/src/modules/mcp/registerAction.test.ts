import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import { mockCredentials, mockServices } from '@backstage/backend-test-utils';
import { actionsRegistryServiceMock } from '@backstage/backend-test-utils/alpha';
import type { JsonObject } from '@backstage/types';
import { EdgeClusterClient } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { registerReadActions } from './registerReadActions';
import { registerWriteActions } from './registerWriteActions';

const name = 'store';
const user = mockCredentials.user('user:default/ada');
const addons = [{ name: 'shop', values: { password: 'hunter22' } }];
const status = { phase: 'Ready', message: '', conditions: [] };
const cluster = { name, owner: 'group:default/retail', addons, status };
const page = { items: [], totalItems: 0, pageInfo: {} };

/** The actions over the real client, with `answer` in place of the REST API. */
function setUp(answer: object = cluster) {
  const requests: Array<{
    line: string;
    body?: unknown;
    token: string;
    ifMatch: string | null;
  }> = [];
  const api = new EdgeClusterClient({
    discoveryApi: { getBaseUrl: async () => 'api' },
    fetchApi: {
      async fetch(url, init) {
        requests.push({
          line: `${init?.method} ${String(url).replace('api/v1', '')}`,
          body: init?.body && JSON.parse(String(init.body)),
          token: String(new Headers(init?.headers).get('Authorization')),
          ifMatch: new Headers(init?.headers).get('If-Match'),
        });
        return answer instanceof Response ? answer : Response.json(answer);
      },
    },
  });
  const registry = actionsRegistryServiceMock();
  const auth = mockServices.auth({ pluginId: 'edge-cluster' });
  registerReadActions({ api, auth, registry });
  registerWriteActions({ api, auth, registry });
  const invoke = async (
    action: string,
    input: JsonObject,
    credentials: BackstageCredentials = user,
  ) =>
    (await registry.invoke({ id: `test:${action}`, input, credentials }))
      .output;
  const list = async () => (await registry.list()).actions;
  return { requests, invoke, list };
}

const CALLS: Array<[string, JsonObject, string]> = [
  ['get-cluster-options', {}, 'GET /options'],
  ['check-host', { host: 'north' }, 'GET /hosts/north/checks'],
  [
    'list-clusters',
    { limit: 5, mine: true },
    'GET /clusters?limit=5&mine=true',
  ],
  ['get-cluster', { name }, 'GET /clusters/store'],
  ['list-nodes', { name, q: 'till' }, 'GET /clusters/store/nodes?q=till'],
  [
    'list-fleet-nodes',
    { ready: false, lag: 'any' },
    'GET /nodes?ready=false&lag=any',
  ],
  ['list-pods', { name, node: 'a' }, 'GET /clusters/store/pods?node=a'],
  ['list-services', { name }, 'GET /clusters/store/services'],
  ['list-urls', { name }, 'GET /clusters/store/urls'],
  ['list-events', { name }, 'GET /clusters/store/events'],
  ['list-backups', { cluster: name }, 'GET /backups?cluster=store'],
  ['create-cluster', { name, owner: 'retail' }, 'POST /clusters'],
  ['update-cluster', { name, sleeping: true }, 'PATCH /clusters/store'],
  ['back-up-cluster', { name }, 'POST /clusters/store/backups'],
  ['delete-cluster', { name, id: 'a1' }, 'DELETE /clusters/store?id=a1'],
];

describe('the MCP actions', () => {
  it('say what they do to a cluster', async () => {
    const actions = await setUp().list();
    const having = (attribute: 'readOnly' | 'destructive' | 'idempotent') =>
      actions.filter(a => a.attributes[attribute]).map(a => a.name);
    const reads = CALLS.filter(([, , line]) => line.startsWith('GET')).map(
      ([action]) => action,
    );

    expect(actions.map(a => a.name)).toEqual(CALLS.map(([action]) => action));
    expect(having('readOnly')).toEqual(reads);
    expect(having('destructive')).toEqual(['update-cluster', 'delete-cluster']);
    expect(having('idempotent')).toEqual([...reads, 'delete-cluster']);
  });

  it('describe their input and output from the common schemas', async () => {
    const actions = await setUp().list();
    const schemaOf = (action: string) =>
      actions.find(a => a.name === action)?.schema;

    expect(schemaOf('create-cluster')?.input).toMatchObject({
      type: 'object',
      required: ['name', 'owner'],
      properties: {
        distribution: { description: expect.stringMatching('k3s, kubernetes') },
        workers: { properties: { count: { type: 'integer' } } },
        labels: { additionalProperties: { type: 'string' } },
      },
    });
    expect(schemaOf('update-cluster')?.input).toMatchObject({
      required: ['name'],
      properties: {
        name: { type: 'string' },
        ttl: { type: ['string', 'null'], description: expect.any(String) },
      },
    });
    expect(schemaOf('list-pods')).toMatchObject({
      input: { properties: { limit: { type: 'integer' } } },
      output: { properties: { items: { type: 'array' } } },
    });
    // Many clients do not follow references.
    expect(JSON.stringify(actions)).not.toContain('$ref');
  });

  it.each(CALLS)(
    '%s calls the API as the user',
    async (action, input, line) => {
      const { invoke, requests } = setUp({ ...cluster, ...page });

      await invoke(action, input);

      const token = mockCredentials.service.header({
        onBehalfOf: user,
        targetPluginId: 'edge-cluster',
      });
      expect(requests).toMatchObject([{ line, token }]);
    },
  );

  it.each(CALLS)('%s refuses a service', async (action, input) => {
    const { invoke, requests } = setUp();

    await expect(
      invoke(action, input, mockCredentials.service('plugin:mcp-actions')),
    ).rejects.toMatchObject({ name: 'NotAllowedError' });

    expect(requests).toEqual([]);
  });

  it('list summaries', async () => {
    const { invoke } = setUp({ ...page, items: [cluster] });

    expect(await invoke('list-clusters', {})).toEqual({
      ...page,
      items: [
        { name, owner: cluster.owner, status: { phase: 'Ready', message: '' } },
      ],
    });
  });

  it.each<[string, JsonObject]>([
    ['get-cluster', { name }],
    ['create-cluster', { name, owner: 'retail', addons }],
    ['update-cluster', { name, addons }],
    ['delete-cluster', { name }],
  ])("%s gives no add-on's values", async (action, input) => {
    expect(await setUp().invoke(action, input)).toEqual({
      ...cluster,
      addons: [{ name: 'shop' }],
    });
  });

  it.each(CALLS.filter(([, , line]) => !line.startsWith('GET')))(
    '%s passes a dry run on',
    async (action, input) => {
      const { invoke, requests } = setUp();

      await invoke(action, { ...input, dryRun: true });

      expect(requests[0].line).toContain('dryRun=true');
      expect(requests[0].body ?? {}).not.toHaveProperty('dryRun');
    },
  );

  it.each<[JsonObject, JsonObject]>([
    [
      { addons: [{ name: 'shop' }, { name: 'new' }] },
      { addons: [...addons, { name: 'new' }] },
    ],
    [
      { addons: [{ name: 'shop', values: {} }] },
      { addons: [{ name: 'shop', values: {} }] },
    ],
    [{ addons: null }, { addons: null }],
    [
      { ttl: null, labels: { old: null } },
      { ttl: null, labels: { old: null } },
    ],
  ])('update-cluster sends %j as %j', async (fields, patch) => {
    const { invoke, requests } = setUp();

    await invoke('update-cluster', { name, ...fields });

    expect(requests.pop()?.body).toEqual(patch);
  });

  it.each<[JsonObject, string | null]>([
    [{ addons: [] }, '"read"'],
    [{ addons: [], ifMatch: '"given"' }, '"given"'],
    [{ sleeping: true, ifMatch: '"given"' }, '"given"'],
    [{ sleeping: true }, null],
  ])('update-cluster with %j sends If-Match %s', async (fields, ifMatch) => {
    const { invoke, requests } = setUp({ ...cluster, etag: '"read"' });

    await invoke('update-cluster', { name, ...fields, acceptLoss: true });

    const { ifMatch: _given, ...body } = fields;
    expect(requests.pop()).toEqual({
      line: 'PATCH /clusters/store?acceptLoss=true',
      token: expect.any(String),
      ifMatch,
      body,
    });
  });

  it('name each loss of a refusal, and how to accept it', async () => {
    const body = {
      error: { name: 'ConflictError', message: 'It would lose data' },
      response: { statusCode: 409 },
      losses: [{ kind: 'Volume', name: 'shop/db', message: 'It is erased.' }],
    };
    const { invoke } = setUp(Response.json(body, { status: 409 }));

    await expect(invoke('update-cluster', { name })).rejects.toThrow(
      /shop\/db: It is erased.\n.*acceptLoss/,
    );
  });

  it.each([
    [412, 'ConflictError'],
    [429, 'ServiceUnavailableError'],
  ])(
    'give the reason for a %d as a %s, which a client is shown',
    async (statusCode, shownAs) => {
      const error = { name: 'OurOwnError', message: 'The reason' };
      const { invoke } = setUp(
        Response.json(
          { error, response: { statusCode } },
          { status: statusCode },
        ),
      );

      await expect(invoke('update-cluster', { name })).rejects.toMatchObject({
        ...error,
        name: shownAs,
      });
    },
  );

  it('delete-cluster tells of the last backup', async () => {
    const safetyBackup = { planned: false, message: 'There is no store.' };
    const { invoke } = setUp({ ...cluster, safetyBackup });

    expect(await invoke('delete-cluster', { name })).toMatchObject({
      safetyBackup,
    });
  });

  it('name a bad or unknown field', async () => {
    const { invoke, requests } = setUp();

    await expect(
      invoke('create-cluster', { name: 'A b', owner: 'retail', colour: 'red' }),
    ).rejects.toThrow(/name: must be a DNS label.*colour: is not a known/);
    expect(requests).toEqual([]);
  });

  it("give the API's reason for a refusal", async () => {
    const error = { name: 'ConflictError', message: 'It is asleep' };
    const { invoke } = setUp(
      Response.json({ error, response: { statusCode: 409 } }, { status: 409 }),
    );

    await expect(invoke('list-pods', { name })).rejects.toMatchObject(error);
  });
});
