import { ConfigReader } from '@backstage/config';
import { loadConfigSchema } from '@backstage/config-loader';
import type { JsonObject } from '@backstage/types';
import { readSettings } from '../../config/readSettings';
import { isRecord, mergePatch } from '../../util/json';
import { inRepo } from './repository';

export type ConfigCheck = (sample: JsonObject) => void;

// What Backstage's own schemas require of any app.
const APP = {
  app: { baseUrl: 'http://localhost:3000' },
  backend: {
    baseUrl: 'http://localhost:7007',
    database: { client: 'better-sqlite3', connection: ':memory:' },
  },
};
const HOSTS = { edgeCluster: { hosts: { default: { inCluster: true } } } };
const VARIABLE = /(?<!\$)\$\{\w+\}/g;
// Long enough for a backup key.
const VARIABLE_VALUE = 'dGhlIHZhbHVlIG9mIGFuIGVudmlyb25tZW50IHZhcmlhYmxl';

function completed(sample: JsonObject): JsonObject {
  const { edgeCluster } = sample;
  const hasHosts = isRecord(edgeCluster) && 'hosts' in edgeCluster;
  const config = mergePatch(hasHosts ? APP : { ...APP, ...HOSTS }, sample);
  return JSON.parse(JSON.stringify(config).replace(VARIABLE, VARIABLE_VALUE));
}

/** Checks a part of app-config.yaml against the schemas of the example app's packages, ours among them, and then as the backend does at start. */
export async function loadConfigCheck(): Promise<ConfigCheck> {
  const schema = await loadConfigSchema({
    dependencies: [],
    packagePaths: [
      inRepo('packages/app/package.json'),
      inRepo('packages/backend/package.json'),
    ],
    noUndeclaredProperties: true,
  });
  return sample => {
    const data = completed(sample);
    schema.process([{ context: 'sample', data }]);
    readSettings(new ConfigReader(data));
  };
}
