import { writeJson, writePrivate } from '../system/files.ts';
import { APP_URL } from './addresses.ts';
import type { DevEnv } from './devEnv.ts';
import { generateConfig } from './generateConfig.ts';
import type { Hosts, StackRecord, StackState } from './StackState.ts';
import { storeOf } from './store.ts';

/** Records the hosts, and writes the config with which the backend next starts. */
export function writeConfig(
  state: StackState,
  record: StackRecord,
  hosts: Hosts,
): void {
  const { target } = record;
  writeJson(state.recordPath, { ...record, hosts } satisfies StackRecord);
  writePrivate(
    state.configPath,
    generateConfig({
      databaseDir: state.databaseDir(target),
      serviceToken: state.serviceToken(),
      target,
      hosts,
    }),
  );
}

export function writeDevEnv(state: StackState, hosts: Hosts): void {
  const serviceToken = state.serviceToken();
  const target = state.record()?.target;
  writeJson(state.envPath, {
    appUrl: APP_URL,
    backendUrl: state.backendUrl,
    systemNamespace: target?.namespace,
    serviceToken,
    binDir: hosts.default.binDir,
    workloadImage: hosts.default.workloadImage,
    hosts: Object.fromEntries(
      Object.entries(hosts).map(([name, host]) => [name, host.kubeconfig]),
    ),
    store: storeOf(serviceToken, target?.bucket),
  } satisfies DevEnv);
}
