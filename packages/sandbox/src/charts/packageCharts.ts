import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';
import { run } from '../common/run.ts';
import { sourceDir } from '../sourceDir.ts';
import { chartRepository } from './chartRepository.ts';

export interface PackagedChart {
  /** Its Chart.yaml. */
  metadata: { name: string; version: string };
  fileName: string;
  archive: Buffer;
}

export interface PackagedCharts {
  /** Its links are relative, so it suits any path. */
  index: Buffer;
  charts: PackagedChart[];
}

/** Packages and indexes every version with the real helm, which writes only below `tempDir`. */
export async function packageCharts(
  helmPath: string,
  tempDir: string,
): Promise<PackagedCharts> {
  const { chart, versions } = chartRepository;
  const source = join(sourceDir, 'charts', chart);
  const dir = await mkdtemp(join(tempDir, 'charts-'));
  const helm = (...args: string[]): Promise<string> =>
    run(helmPath, args, { cwd: dir, env: { HOME: dir } });
  try {
    const charts: PackagedChart[] = [];
    for (const version of versions) {
      const fileName = `${chart}-${version}.tgz`;
      await helm('package', source, '--version', version);
      charts.push({
        metadata: parse(await helm('show', 'chart', fileName)),
        fileName,
        archive: await readFile(join(dir, fileName)),
      });
    }
    await helm('repo', 'index', '.');
    return { index: await readFile(join(dir, 'index.yaml')), charts };
  } finally {
    await rm(dir, { recursive: true });
  }
}
