import {
  admin,
  bodyOf,
  eventually,
  GUESTS,
  isOnHost,
  requestBackstage,
  RETAIL,
  uniqueName,
  waitForPhase,
  waitUntilGone,
  type Caller,
} from '../harness';

interface ToolResult {
  isError?: boolean;
  content: Array<{ text: string }>;
  structuredContent?: object;
}

/** The endpoint keeps no session, and answers each request with one server-sent event. */
async function callMcp<Result>(as: Caller, method: string, params: object) {
  const stream = bodyOf(
    await requestBackstage<string>(
      as,
      'POST',
      '/mcp-actions/v1',
      { jsonrpc: '2.0', id: 1, method, params },
      { Accept: 'application/json, text/event-stream' },
    ),
  );
  const { result, error } = JSON.parse(
    String(/^data: (.+)$/m.exec(stream)?.[1]),
  );
  if (error) {
    throw new Error(`MCP answered ${JSON.stringify(error)}`);
  }
  return result as Result;
}

async function useTool(as: Caller, tool: string, input: object) {
  const result = await callMcp<ToolResult>(as, 'tools/call', {
    name: `edge-cluster.${tool}`,
    arguments: input,
  });
  if (result.isError) {
    throw new Error(result.content[0].text);
  }
  return result.structuredContent;
}

// The tests share one sleeping cluster, which starts no pod.
describe('an MCP client', () => {
  const name = uniqueName();

  it('finds the tools, with what each does to a cluster', async () => {
    const { tools } = await callMcp<{
      tools: Array<{ name: string; annotations: Record<string, unknown> }>;
    }>('guest', 'tools/list', {});

    const having = (hint: string) =>
      tools.filter(tool => tool.annotations[hint]).map(tool => tool.name);
    expect(tools).toHaveLength(15);
    expect(having('readOnlyHint')).toHaveLength(11);
    expect(having('destructiveHint')).toEqual([
      'edge-cluster.update-cluster',
      'edge-cluster.delete-cluster',
    ]);
  });

  it('creates a cluster as the user, and reads it', async () => {
    await useTool('guest', 'create-cluster', {
      name,
      owner: GUESTS,
      sleeping: true,
    });
    await waitForPhase(name, 'Sleeping');

    expect(await useTool('guest', 'list-clusters', { q: name })).toMatchObject({
      items: [{ name, owner: GUESTS, status: { phase: 'Sleeping' } }],
    });
    await eventually(async () =>
      expect(
        await useTool('guest', 'list-events', { name, source: 'change' }),
      ).toMatchObject({
        items: expect.arrayContaining([
          expect.objectContaining({ actor: 'user:default/guest' }),
        ]),
      }),
    );
    expect(
      await useTool('guest', 'list-backups', { cluster: name }),
    ).toMatchObject({ totalItems: 0 });
  });

  it.each(['list-nodes', 'list-pods', 'list-services', 'back-up-cluster'])(
    'is told by %s that the cluster is asleep',
    async tool => {
      await expect(useTool('guest', tool, { name })).rejects.toThrow(
        /^ConflictError: .*asleep/,
      );
    },
  );

  it("has only its user's rights, and as a service none", async () => {
    const other = uniqueName();

    await expect(
      useTool('guest', 'create-cluster', { name: other, owner: RETAIL }),
    ).rejects.toThrow(/^NotAllowedError/);
    for (const as of ['retail-member', 'admin'] as const) {
      await expect(useTool(as, 'delete-cluster', { name })).rejects.toThrow(
        /^NotAllowedError/,
      );
    }

    expect(await isOnHost(other)).toBe(false);
    await expect(useTool('retail-ci', 'get-cluster', { name })).rejects.toThrow(
      /^NotAllowedError/,
    );
  });

  it("changes the cluster, and never sees an add-on's values", async () => {
    // Only the sandbox is sure to offer an add-on.
    const addons = (await admin.getOptions()).addons
      .filter(addon => addon.name === 'hello')
      .map(() => ({ name: 'hello', values: { message: 'a-private-value' } }));
    const names = addons.map(addon => ({ name: addon.name }));
    await useTool('guest', 'update-cluster', { name, addons });

    const results = [
      await useTool('guest', 'update-cluster', {
        name,
        description: 'Tills',
        addons: names,
      }),
      await useTool('guest', 'get-cluster', { name }),
      await useTool('guest', 'list-events', { name }),
    ];

    expect(JSON.stringify(results)).not.toContain('a-private-value');
    await eventually(async () =>
      expect(await admin.getCluster(name)).toMatchObject({
        description: 'Tills',
        ...(addons.length > 0 && { addons }),
      }),
    );
  });

  it('is refused a stale update', async () => {
    const { etag } = await admin.getCluster(name);
    const update = (description: string) =>
      useTool('guest', 'update-cluster', { name, description, ifMatch: etag });

    await update('First');
    await expect(update('Second')).rejects.toThrow(/changed/);
  });

  it('deletes the cluster', async () => {
    expect(await useTool('guest', 'delete-cluster', { name })).toMatchObject({
      safetyBackup: { planned: false, message: expect.any(String) },
    });
    await waitUntilGone(name);

    await expect(useTool('guest', 'get-cluster', { name })).rejects.toThrow(
      /^NotFoundError/,
    );
  });
});
