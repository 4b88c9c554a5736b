import { z } from 'zod';
import { z as z3 } from 'zod/v3';

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Adapts each field of an object, at any depth. */
type Adapt = (field: z3.ZodTypeAny) => z3.ZodTypeAny;

function objectOf(schema: JsonSchema, adapt: Adapt): z3.AnyZodObject {
  const fields = Object.entries(schema.properties ?? {}).map(([key, child]) => {
    const field = adapt(convert(child, adapt));
    return [key, schema.required?.includes(key) ? field : field.optional()];
  });
  // An unknown field must reach the check that names it.
  return z3.object(Object.fromEntries(fields)).passthrough();
}

function typeOf(schema: JsonSchema, adapt: Adapt): z3.ZodTypeAny {
  const { type, properties, additionalProperties, items } = schema;
  switch (type) {
    case 'string':
      return z3.string();
    case 'integer':
      return z3.number().int();
    case 'number':
      return z3.number();
    case 'boolean':
      return z3.boolean();
    case 'array':
      return z3.array(convert(Array.isArray(items) ? true : items, adapt));
    case 'object':
      return properties
        ? objectOf(schema, adapt)
        : z3.record(adapt(convert(additionalProperties, adapt)));
    default:
      return z3.unknown();
  }
}

function convert(
  schema: JsonSchema | boolean | undefined,
  adapt: Adapt,
): z3.ZodTypeAny {
  if (typeof schema !== 'object') {
    return z3.unknown();
  }
  const choices = schema.enum && `One of: ${schema.enum.join(', ')}.`;
  const description = [schema.description, choices].filter(Boolean).join(' ');
  return typeOf(schema, adapt).describe(description);
}

const ADAPTERS = {
  input: field => field,
  patch: field => field.nullable(),
  // One odd object, applied with kubectl, must not fail a whole list.
  output: field => field.catch(({ input }: { input: unknown }) => input),
} satisfies Record<string, Adapt>;

/** The fields, types and descriptions of a schema, but not its rules, in the only zod that the actions registry takes. */
export function toZod3(
  schema: z.ZodObject,
  use: keyof typeof ADAPTERS,
): z3.AnyZodObject {
  return objectOf(z.toJSONSchema(schema, { io: 'input' }), ADAPTERS[use]);
}
