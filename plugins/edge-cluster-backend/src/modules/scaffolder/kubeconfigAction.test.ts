import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { createMockDirectory } from '@backstage/backend-test-utils';
import { serializeDirectoryContents } from '@backstage/plugin-scaffolder-node';
import { ActionHarness, refuseAsleep } from './__testUtils__/ActionHarness';

describe('edgeCluster:kubeconfig', () => {
  const root = createMockDirectory();
  const workspacePath = root.resolve('workspace');
  const DEFAULT_PATH = 'kubeconfigs/store.kubeconfig';
  let harness: ActionHarness;

  const run = (input = {}, overrides = {}) =>
    harness.run(
      'edgeCluster:kubeconfig',
      { name: 'store', ...input },
      { workspacePath, ...overrides },
    );
  const requests = () =>
    harness.api.sent('createKubeconfig').map(({ body }) => body);
  const grantNumber = (number: number) => ({
    id: `grant${number}`,
    role: 'admin',
    expiresAt: '2031-01-31T18:00:00Z',
    kubeconfig: `token: secret-of-grant${number}\n`,
  });
  const read = (path: string) =>
    readFileSync(root.resolve('workspace', path), 'utf8');
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: workspacePath, stdio: 'pipe' }).toString();

  /** What the pull request actions would publish from this folder. */
  async function published(folder = '.') {
    const files = await serializeDirectoryContents(
      root.resolve('workspace', folder),
      { gitignore: true },
    );
    return files.map(({ path }) => path).sort();
  }

  beforeEach(() => {
    root.setContent({ workspace: { 'README.md': '' }, outside: { kept: 'x' } });
    harness = ActionHarness.ready({ name: 'store' });
    harness.api.routes.createKubeconfig.mockImplementation(() =>
      grantNumber(requests().length),
    );
    harness.api.routes.getPermissions.mockReturnValue({
      kubeconfigs: [{ role: 'admin' }],
    });
  });

  it('writes a private file that works for 15 minutes, and shows its token nowhere else', async () => {
    const output = await run();

    const grant = grantNumber(1);
    expect(output).toMatchObject({
      name: 'store',
      path: DEFAULT_PATH,
      kubeconfigId: grant.id,
      role: 'admin',
      expiresAt: grant.expiresAt,
    });
    expect(requests()).toMatchObject([{ ttl: '15m' }]);
    expect(read(DEFAULT_PATH)).toContain(grant.kubeconfig);
    expect(statSync(`${workspacePath}/${DEFAULT_PATH}`).mode % 0o1000).toBe(
      0o600,
    );
    expect(
      JSON.stringify([output, harness.log, [...harness.checkpoints]]),
    ).not.toContain('secret');
    expect(await published()).toEqual(['README.md']);
  });

  it('asks for the role and namespaces that it is given, and checks that they fit', async () => {
    await expect(run({ role: 'admin', namespaces: ['shop'] })).rejects.toThrow(
      'namespaces: needs the role edit or view',
    );
    await run({ role: 'view', namespaces: ['shop'], ttl: '10m' });

    expect(requests()).toMatchObject([{ role: 'view', namespaces: ['shop'] }]);
  });

  it.each([
    'config',
    './deploy/config',
    '.kube/config',
    'app/.kube/north/config',
    'coverage/config',
    'node_modules/.cache/config',
  ])('keeps %s from git, whichever folder is published', async path => {
    await run({ path });

    expect(read(path)).toContain('secret');
    const folders = path.split('/').slice(0, -1);
    for (let depth = 0; depth <= folders.length; depth++) {
      const files = await published(
        ['.', ...folders.slice(0, depth)].join('/'),
      );
      expect(files.filter(file => file.endsWith('config'))).toEqual([]);
    }
    git('init');
    git('add', '.');
    expect(git('ls-files')).toContain('README.md');
    expect(git('ls-files')).not.toContain('config');
  });

  it('keeps the rules of a .gitignore, and overrides one that lets the file in', async () => {
    root.addContent({ 'workspace/.gitignore': '/config\ndist\n!config' });

    await run({ path: 'config' });

    expect(read('.gitignore')).toBe('/config\ndist\n!config\n/config\n');
    expect(await published()).toEqual(['.gitignore', 'README.md']);
  });

  it('keeps the line ends of a .gitignore from Windows', async () => {
    root.addContent({ 'workspace/.gitignore': 'dist\r\n!config' });

    await run({ path: 'config' });

    expect(read('.gitignore')).toBe('dist\r\n!config\r\n/config\r\n');
    expect(await published()).toEqual(['.gitignore', 'README.md']);
    git('init');
    expect(git('check-ignore', 'config')).toBe('config\n');
  });

  it('replaces its own file when it runs again', async () => {
    await run();
    const { kubeconfigId } = await run();

    expect(read(DEFAULT_PATH).match(/secret.*/g)).toEqual([
      `secret-of-${kubeconfigId}`,
    ]);
  });

  it.each([
    ['../outside/config', 'must be a relative path'],
    [root.resolve('outside/config'), 'must be a relative path'],
    ['a/', 'must name a file'],
    ['.', 'must name a file'],
    ['a\n!b', 'must name a file'],
    ['.git/config', 'belongs to git'],
    ['.gitignore', 'belongs to git'],
    ['README.md', 'README.md exists already'],
    ['README.md/config', 'README.md is not a folder'],
    ['rules', 'rules is not a file'],
    ['folder-link/config', 'folder-link is a symbolic link'],
    ['file-link', 'file-link is a symbolic link'],
    ['broken-link', 'broken-link is a symbolic link'],
    ['rules/config', 'rules/.gitignore is a symbolic link'],
  ])('refuses the path %j, and issues nothing', async (path, message) => {
    root.addContent({
      workspace: {
        'folder-link': ctx => ctx.symlink(root.resolve('outside')),
        'file-link': ctx => ctx.symlink(root.resolve('outside/kept')),
        'broken-link': ctx => ctx.symlink(root.resolve('outside/new')),
        'rules/.gitignore': ctx => ctx.symlink(root.resolve('outside/kept')),
      },
    });

    await expect(run({ path })).rejects.toThrow(message);

    expect(requests()).toEqual([]);
    expect(root.content({ path: 'outside', shouldReadAsText: true })).toEqual({
      kept: 'x',
    });
  });

  it('revokes a kubeconfig that it cannot write', async () => {
    const { routes } = harness.api;
    routes.revokeKubeconfig.mockReturnValue(
      new Response(null, { status: 204 }),
    );
    routes.createKubeconfig.mockImplementation(() => {
      rmSync(`${workspacePath}/kubeconfigs`, { recursive: true });
      return grantNumber(1);
    });

    await expect(run()).rejects.toThrow('ENOENT');

    expect(harness.api.sent('revokeKubeconfig')).toMatchObject([
      { params: { name: 'store', id: 'grant1' } },
    ]);
  });

  it('fails at once for a sleeping cluster', async () => {
    harness.api.routes.createKubeconfig.mockImplementation(refuseAsleep);

    await expect(run()).rejects.toThrow('is asleep');
  });

  describe('in a dry run', () => {
    const dryRun = (input = {}) => run(input, { isDryRun: true });

    it.each(['store', 'not-yet-made'])(
      'writes an empty kubeconfig for %s, and issues nothing',
      async name => {
        const { path } = await dryRun({ name });

        expect(read(String(path))).toMatch(/kind: Config\n$/);
        expect(requests()).toEqual([]);
      },
    );

    it('refuses what the caller may not have', async () => {
      harness.api.routes.getPermissions.mockReturnValue({
        kubeconfigs: [{ role: 'view', namespaces: ['shop'] }],
      });
      const view = (namespace: string) =>
        dryRun({ role: 'view', namespaces: [namespace] });

      expect(await view('shop')).toMatchObject({ path: DEFAULT_PATH });
      await expect(view('payroll')).rejects.toThrow('the namespace payroll');
      await expect(dryRun({ role: 'admin' })).rejects.toThrow('the role admin');
      harness.api.routes.getPermissions.mockReturnValue({ kubeconfigs: [] });
      await expect(dryRun()).rejects.toThrow('You may not get a kubeconfig');
    });
  });
});
