import { ConfigReader } from '@backstage/config';
import type { JsonObject } from '@backstage/types';
import type { HostConfig } from '../config/hostSchema';
import { readSettings, Settings } from '../config/readSettings';

/** The settings that this `edgeCluster` config gives, with one host unless it names its own. */
export function testSettings(config: JsonObject = {}): Settings {
  return readSettings(
    new ConfigReader({
      edgeCluster: { hosts: { default: { inCluster: true } }, ...config },
    }),
  );
}

export function defaultHostOf(settings: Settings): HostConfig {
  return settings.hosts.get(settings.defaultHost) as HostConfig;
}

/** An `edgeCluster.backups` config. No unit test reaches its store. */
export const TEST_BACKUPS = {
  s3: {
    bucket: 'backups',
    accessKeyId: 'test-access-key',
    secretAccessKey: 'test-secret-key',
  },
  keys: [{ id: 'first', secret: 'a backup key that is only for tests' }],
};
