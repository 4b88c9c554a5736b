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
