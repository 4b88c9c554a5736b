import type { JsonObject } from '@backstage/types';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { testSettings } from '../../__testUtils__/testSettings';
import { testPlan } from '../__testUtils__/testPlan';
import type { ClusterPlan, TenantPlan } from '../Distribution';
import { memoryEnv, resourcesOf } from './resources';
import { workerWorkload } from './workerPod';

const planWith = (profile: JsonObject, size = '2Gi') =>
  testPlan(
    { storage: { size } },
    testSettings({ profiles: { default: profile } }),
  );

describe('resourcesOf', () => {
  it.each<[JsonObject, string, string | undefined]>([
    [{}, '6144Mi', '384Mi'],
    [
      { resources: { server: { requests: { memory: '8Gi' } } } },
      '16384Mi',
      '8Gi',
    ],
    [{ resources: { server: { requests: { cpu: 1 } } } }, '6144Mi', '32Mi'],
    [{ limitRange: { max: { memory: '3Gi' } } }, '3Gi', '384Mi'],
    [
      { limitRange: { default: { memory: '2Gi' }, max: { memory: '3Gi' } } },
      '2Gi',
      '384Mi',
    ],
    [
      {
        limitRange: { default: { memory: '2Gi' } },
        resources: { server: { limits: { memory: '1Gi' } } },
      },
      '1Gi',
      undefined,
    ],
  ])(
    'gives the server of %j the limit %s and the request %s',
    (profile, limit, request) => {
      const { limits, requests } = resourcesOf(planWith(profile), 'server');
      expect([limits, requests?.memory]).toEqual([{ memory: limit }, request]);
    },
  );

  it('grows with the volume in few steps', () => {
    expect(
      ['1Gi', '2Gi', '3Gi', '4Gi', '9Gi', '10Gi', '100Gi'].map(
        size => resourcesOf(planWith({}, size), 'server').limits.memory,
      ),
    ).toEqual([6, 6, 11, 11, 21, 41, 41].map(gib => `${gib * 1024}Mi`));
  });

  it("keeps Go's heap under the limit", () => {
    expect(memoryEnv({ limits: { memory: '1000Mi' } })).toEqual({
      GOMEMLIMIT: '800MiB',
    });
  });

  it('refuses a profile that sets authorization-mode', () => {
    expect(() =>
      planWith({ serverArgs: { apiServer: { 'authorization-mode': 'RBAC' } } }),
    ).toThrow(/apiServer.authorization-mode.*cannot be set/);
  });
});

describe('a worker on a machine with 8 cores and 32 GiB', () => {
  const MIB_OF_MACHINE = 32 * 1024;

  /** Runs the part of the start script that completes the kubelet's config. */
  function reservedBy(plan: ClusterPlan) {
    const parts = {
      image: '',
      shell: '',
      script: '',
      files: {},
      kubelet: {},
      keptDirs: {},
    };
    const { files } = workerWorkload(
      { ...plan, identity: {} } as TenantPlan,
      parts,
    );
    const dir = mkdtempSync(`${tmpdir()}/worker-`);
    writeFileSync(`${dir}/cpuinfo`, 'processor\t: 0\nmodel\t: x\n'.repeat(8));
    writeFileSync(
      `${dir}/meminfo`,
      `MemTotal:   ${MIB_OF_MACHINE * 1024} kB\nMemFree: 1 kB\n`,
    );
    writeFileSync(`${dir}/kubelet.json`, files['kubelet.json']);
    const script = files['start.sh']
      .slice(files['start.sh'].indexOf('spare_cpu='))
      .replace(/\/proc\/|\/etc\/edge-cluster\//g, './')
      .replace('/run/', './completed-');
    spawnSync('sh', ['-euc', script], { cwd: dir });
    const completed = readFileSync(`${dir}/completed-kubelet.json`, 'utf8');
    rmSync(dir, { recursive: true });
    return JSON.parse(completed).systemReserved;
  }
  const allBut = (mib: number) => `${(MIB_OF_MACHINE - mib) * 1024}Ki`;

  it.each<[JsonObject, object | undefined]>([
    [{}, { cpu: '6000m', memory: allBut(3712) }],
    [
      { resources: { worker: { requests: { cpu: 3 } } } },
      { cpu: '5000m', memory: allBut(3712) },
    ],
    [
      { resources: { worker: { limits: { cpu: '500m', memory: '1Gi' } } } },
      { cpu: '7500m', memory: allBut(768) },
    ],
    [
      { resources: { worker: { limits: { cpu: 16, memory: '64Gi' } } } },
      { cpu: '0m', memory: '0Ki' },
    ],
    [{ kubelet: { systemReserved: { cpu: '1' } } }, { cpu: '1' }],
    [{ kubelet: { kubeReserved: { memory: '28Gi' } } }, undefined],
  ])('with the profile %j reserves %j', (profile, reserved) => {
    expect(reservedBy(planWith(profile))).toEqual(reserved);
  });

  it('keeps the size that it had without a limit', () => {
    const workerMemory = `${MIB_OF_MACHINE - 100}Mi`;
    expect(reservedBy({ ...planWith({}), workerMemory })).toEqual({
      cpu: '0m',
      memory: '0Ki',
    });
  });
});
