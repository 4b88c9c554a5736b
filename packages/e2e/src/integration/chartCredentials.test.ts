import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
/* eslint-disable @backstage/no-relative-monorepo-imports -- A library may not depend on a plugin. */
import { testPlan } from '../../../../plugins/edge-cluster-backend/src/distributions/__testUtils__/testPlan';
import { helmJobSpec } from '../../../../plugins/edge-cluster-backend/src/features/deploy/helm/helmJob';
/* eslint-enable @backstage/no-relative-monorepo-imports */
import { env, tempPath, uniqueName } from '../harness';
import { run } from '../harness/run';

const LOGIN = `Basic ${btoa('reader:hunter22')}`;

/** Serves one folder, and notes each request's credentials. */
async function serve(dir: string) {
  const logins: Array<string | undefined> = [];
  const server = createServer(({ url = '', headers }, response) => {
    logins.push(headers.authorization);
    response.end(readFileSync(join(dir, url)));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, logins, server };
}

it.each([
  ['its own host', [LOGIN, LOGIN], []],
  ['another host', [LOGIN], [undefined]],
])(
  'a repository whose index names %s keeps its credentials',
  async (_what, ownLogins, otherLogins) => {
    const dir = tempPath(uniqueName());
    mkdirSync(join(dir, 'source'), { recursive: true });
    writeFileSync(
      join(dir, 'source/Chart.yaml'),
      '{ apiVersion: v2, name: shop, version: 1.0.0 }',
    );
    const helm = (...args: string[]) =>
      run('env', ['-i', `HOME=${dir}`, join(env.binDir, 'helm'), ...args]);
    const [own, other] = [await serve(dir), await serve(dir)];
    await helm('package', join(dir, 'source'), `--destination=${dir}`);
    await helm(
      'repo',
      'index',
      dir,
      `--url=${(otherLogins.length ? other : own).url}`,
    );
    const { template } = helmJobSpec(
      testPlan(),
      'helm',
      {
        release: { namespace: 'default', name: 'shop' },
        install: {
          repository: { url: own.url, credentialsSecret: 'login' },
          chart: 'shop',
          values: [],
        },
        timeoutSeconds: 60,
      },
      'run',
    );

    for (const { command = [] } of template.spec?.initContainers ?? []) {
      await helm(
        ...command
          .slice(1)
          .map(word =>
            word
              .replace('$(USERNAME)', 'reader')
              .replace('$(PASSWORD)', 'hunter22')
              .replace('=/chart', `=${dir}/chart`),
          ),
      );
    }

    [own, other].forEach(({ server }) => server.close());
    expect(existsSync(join(dir, 'chart/shop/Chart.yaml'))).toBe(true);
    expect([own.logins, other.logins]).toEqual([ownLogins, otherLogins]);
  },
);
