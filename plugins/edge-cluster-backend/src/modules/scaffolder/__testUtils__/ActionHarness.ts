import { setTimeout as sleep } from 'node:timers/promises';
import { mockCredentials, mockServices } from '@backstage/backend-test-utils';
import type { Entity } from '@backstage/catalog-model';
import { catalogServiceMock } from '@backstage/plugin-catalog-node/testUtils';
import type { ActionContext } from '@backstage/plugin-scaffolder-node';
import type { JsonObject } from '@backstage/types';
import type {
  Cluster,
  ClusterStatus,
  Condition,
  Operation,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { toEntity } from '../../catalog/toEntity';
import {
  refuse,
  ScriptedApi,
  testCluster,
} from '../../shared/__testUtils__/ScriptedApi';
import { createActions } from '../createActions';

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

export const BACKUP_ID = '3f2a9c81d4e7-20270131030000-a1b2c3';

export const refuseAsleep = (): Response =>
  refuse(
    409,
    'ConflictError',
    'The cluster "a" is asleep. Set sleeping to false to wake it.',
  );

export function runningOperation(fields: Partial<Operation> = {}): Operation {
  return {
    id: 'op1',
    type: 'Restore',
    phase: 'Running',
    message: 'Starting',
    startedAt: '2026-01-01T00:00:00Z',
    ...fields,
  };
}

/** Runs actions as one step of one task, whose checkpoints outlive a run. */
export class ActionHarness {
  readonly api = new ScriptedApi();
  readonly shutdown = new AbortController();
  readonly cancel = new AbortController();
  readonly checkpoints = new Map<string, unknown>();
  readonly log: string[] = [];
  /** What the API answers to a read of the cluster. */
  cluster?: Cluster;
  #entities: Entity[] = [];
  readonly actions = createActions({
    api: this.api.client,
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

  constructor() {
    this.api.routes.getCluster.mockImplementation(({ params: { name } }) =>
      this.cluster?.name === name
        ? this.cluster
        : refuse(404, 'NotFoundError', `There is no cluster ${name}`),
    );
  }

  /** A harness whose cluster is Ready, and in the catalog. */
  static ready(fields: Partial<Cluster> = {}): ActionHarness {
    const harness = new ActionHarness();
    harness.show(fields);
    harness.settle();
    return harness;
  }

  /** Changes the cluster that reads show, or shows a new one. */
  show(fields: Partial<Cluster> = {}): Cluster {
    this.cluster = testCluster({ ...this.cluster, ...fields });
    return this.cluster;
  }

  /** Shows a status that is up to date with the cluster's generation. */
  setStatus(fields: Partial<ClusterStatus>): Cluster {
    const { status, generation } = this.show();
    return this.show({
      status: { ...status, observedGeneration: generation, ...fields },
    });
  }

  setOperation(fields: Partial<Operation>): Cluster {
    const operation = { ...this.cluster?.status.operation, ...fields };
    return this.setStatus({ operation: runningOperation(operation) });
  }

  syncCatalog(): void {
    this.#entities = this.cluster ? [toEntity(this.cluster)] : [];
  }

  /** Shows the cluster with all its work done, and in the catalog. */
  settle(phase: ClusterStatus['phase'] = 'Ready'): void {
    if (this.cluster?.status.operation) {
      this.setOperation({ phase: 'Completed', message: '' });
    }
    this.setStatus({
      phase,
      message: '',
      endpoint: 'https://a.example.com',
      apiFirstUpAt: '2026-01-01T00:00:00Z',
    });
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
