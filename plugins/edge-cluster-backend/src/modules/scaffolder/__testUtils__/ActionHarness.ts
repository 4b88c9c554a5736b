import { setTimeout as sleep } from 'node:timers/promises';
import { mockCredentials, mockServices } from '@backstage/backend-test-utils';
import type { Entity } from '@backstage/catalog-model';
import { catalogServiceMock } from '@backstage/plugin-catalog-node/testUtils';
import type { ActionContext } from '@backstage/plugin-scaffolder-node';
import type { JsonObject } from '@backstage/types';
import type { Condition } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { toEntity } from '../../catalog/toEntity';
import { createActions } from '../createActions';
import { MemoryApi } from './MemoryApi';

type Context = ActionContext<JsonObject>;

/** Lets a running action poll at least once. */
export function nextPoll(): Promise<void> {
  return sleep(400);
}

/** A condition that holds. */
export function condition(
  type: string,
  fields: Partial<Condition> = {},
): Condition {
  return {
    type,
    status: 'True',
    reason: 'Test',
    message: '',
    lastTransitionTime: '2026-01-01T00:00:00Z',
    observedGeneration: 1,
    ...fields,
  };
}

/** Runs actions as one step of one task, whose checkpoints outlive a run. */
export class ActionHarness {
  readonly api = new MemoryApi();
  readonly shutdown = new AbortController();
  readonly cancel = new AbortController();
  readonly checkpoints = new Map<string, unknown>();
  readonly log: string[] = [];
  #entities: Entity[] = [];
  readonly actions = createActions({
    api: this.api,
    auth: mockServices.auth({ pluginId: 'scaffolder' }),
    catalog: catalogServiceMock.mock({
      getEntities: (request, options) =>
        catalogServiceMock({ entities: this.#entities }).getEntities(
          request,
          options,
        ),
    }),
    shutdown: this.shutdown.signal,
  });

  syncCatalog(): void {
    this.#entities = [...this.api.clusters.values()].map(toEntity);
  }

  /** Does all that the controller and the catalog provider have left to do. */
  settle(): void {
    for (const { name, sleeping, status } of this.api.clusters.values()) {
      if (status.phase === 'Deleting') {
        this.api.clusters.delete(name);
      }
      if (status.operation?.phase === 'Running') {
        this.api.setOperation(name, { phase: 'Completed', message: '' });
      }
      this.api.setStatus(name, {
        phase: sleeping ? 'Sleeping' : 'Ready',
        message: '',
        endpoint: `https://${name}.example.com`,
        apiFirstUpAt: new Date().toISOString(),
      });
    }
    this.api.objects = this.api.objects.map(object => ({
      ...object,
      state: 'Ready',
    }));
    this.api.setReleases({ phase: 'Deployed', revision: 1 });
    this.api.setBackups({ phase: 'Completed' });
    this.syncCatalog();
  }

  async run(
    id: string,
    input: JsonObject,
    overrides: Partial<Context> = {},
  ): Promise<JsonObject> {
    const action = this.actions.find(candidate => candidate.id === id);
    if (!action) {
      throw new Error(`There is no action ${id}`);
    }
    const output: JsonObject = {};
    const record = (line: string): void => void this.log.push(line);
    const checkpoint: Context['checkpoint'] = async ({ key, fn }) => {
      if (!this.checkpoints.has(key)) {
        this.checkpoints.set(key, await fn());
      }
      return this.checkpoints.get(key) as Awaited<ReturnType<typeof fn>>;
    };
    await action.handler({
      input,
      logger: mockServices.logger.mock({ info: record, warn: record }),
      workspacePath: '',
      createTemporaryDirectory: async () => '',
      getInitiatorCredentials: async () => mockCredentials.user(),
      task: { id: 'task' },
      step: { id: 'step' },
      signal: this.cancel.signal,
      checkpoint,
      output: (key, value) => Object.assign(output, { [key]: value }),
      ...overrides,
    });
    return output;
  }
}
