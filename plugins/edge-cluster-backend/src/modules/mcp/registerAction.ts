import type {
  AuthService,
  BackstageCredentials,
} from '@backstage/backend-plugin-api';
import type { ActionsRegistryService } from '@backstage/backend-plugin-api/alpha';
import {
  ConflictError,
  isError,
  NotAllowedError,
  ServiceUnavailableError,
} from '@backstage/errors';
import {
  EDGE_CLUSTER_PLUGIN_ID,
  parseInput,
  type EdgeClusterApi,
  type RequestOptions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { z } from 'zod';
import type { z as z3 } from 'zod/v3';
import { lossRefusal } from '../shared/lossRefusal';
import { toZod3 } from './toZod3';

export interface McpServices {
  api: EdgeClusterApi;
  auth: AuthService;
  registry: ActionsRegistryService;
}

interface Definition<Input extends z.ZodObject, Output extends z.ZodObject> {
  name: string;
  title: string;
  description: string;
  attributes: { readOnly: boolean; destructive: boolean; idempotent: boolean };
  input: Input;
  /** What clients are told of the input, if that is not `input`. */
  shownInput?: z3.AnyZodObject;
  output: Output;
  perform(
    input: z.output<Input>,
    asCaller: RequestOptions,
  ): Promise<z.output<Output>>;
}

/**
 * A plugin token carries a user along, but not a service: the MCP plugin has already put its own
 * subject in the service's place, and the token made here would put this plugin's.
 */
async function actAs(
  auth: AuthService,
  credentials: BackstageCredentials,
): Promise<RequestOptions> {
  if (!auth.isPrincipal(credentials, 'user')) {
    throw new NotAllowedError(
      "This action needs a signed-in user, since Backstage does not tell it which service is calling. With a service token, use Edge Cluster's REST API.",
    );
  }
  return auth.getPluginRequestToken({
    onBehalfOf: credentials,
    targetPluginId: EDGE_CLUSTER_PLUGIN_ID,
  });
}

/** Gives the error the REST API's own name and message, in place of "Request failed with 400". */
function forClient(error: unknown): unknown {
  if (
    !isError(error) ||
    error.name !== 'ResponseError' ||
    !isError(error.cause)
  ) {
    return error;
  }
  // The MCP plugin shows a client the reason only for Backstage's own classes of error.
  switch (error.statusCode) {
    case 412:
      return new ConflictError(error.cause.message);
    case 429:
      return new ServiceUnavailableError(error.cause.message);
    default:
      return lossRefusal(error) ?? error.cause;
  }
}

/** Registers an action that calls the REST API as its caller. */
export function registerAction<
  Input extends z.ZodObject,
  Output extends z.ZodObject,
>(
  { auth, registry }: McpServices,
  definition: Definition<Input, Output>,
): void {
  const { name, title, description, attributes } = definition;
  const shownInput = definition.shownInput ?? toZod3(definition.input, 'input');
  const shownOutput = toZod3(definition.output, 'output');
  registry.register({
    name,
    title,
    description,
    attributes,
    schema: { input: () => shownInput, output: () => shownOutput },
    async action({ input, credentials }) {
      const asCaller = await actAs(auth, credentials);
      const parsed = parseInput(definition.input, input, `input to ${name}`);
      try {
        return { output: await definition.perform(parsed, asCaller) };
      } catch (error) {
        throw forClient(error);
      }
    },
  });
}
