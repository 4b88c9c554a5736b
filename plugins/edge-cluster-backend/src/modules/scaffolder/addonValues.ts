import { InputError } from '@backstage/errors';
import type { ClusterRequest } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';

const valuesByAddon = z.record(z.string(), z.record(z.string(), z.unknown()));

function parse(text: string): z.infer<typeof valuesByAddon> {
  try {
    return valuesByAddon.parse(JSON.parse(text));
  } catch {
    // The parser's own message quotes the text, which is secret.
    throw new InputError(
      'addonValues: must be a JSON object that holds an object of values for each add-on name',
    );
  }
}

/** Gives each add-on of the request the values that `text` has under its name. */
export function withAddonValues(
  request: ClusterRequest,
  text: string | undefined,
): ClusterRequest {
  if (text === undefined) {
    return request;
  }
  const values = new Map(Object.entries(parse(text)));
  for (const name of values.keys()) {
    if (!request.addons?.some(addon => addon.name === name && !addon.values)) {
      throw new InputError(
        `addonValues: ${name} must be in addons, with no values there`,
      );
    }
  }
  return {
    ...request,
    addons: request.addons?.map(addon => ({
      values: values.get(addon.name),
      ...addon,
    })),
  };
}
