import type { JsonObject } from '@backstage/types';
import { z } from 'zod';

type JsonSchema = z.core.JSONSchema.JSONSchema;

function outline(schema: JsonSchema, nullable: boolean): JsonObject {
  const { type, properties, additionalProperties, required } = schema;
  const choices = schema.enum && `One of: ${schema.enum.join(', ')}.`;
  const description = [schema.description, choices].filter(Boolean).join(' ');
  const outlineChild = (child: JsonSchema | boolean): JsonObject =>
    typeof child === 'boolean' ? {} : outline(child, nullable);
  return {
    type: nullable ? [String(type), 'null'] : type,
    ...(description && { description }),
    ...(schema.default !== undefined && {
      default: z.json().parse(schema.default),
    }),
    ...(required && { required }),
    ...(properties && {
      properties: Object.fromEntries(
        Object.entries(properties).map(([key, child]) => [
          key,
          outlineChild(child),
        ]),
      ),
    }),
    ...(additionalProperties && {
      additionalProperties: outlineChild(additionalProperties),
    }),
  };
}

/**
 * The JSON Schema that the scaffolder shows: fields, types and descriptions, but no rules.
 * The scaffolder checks it before the action runs, and would refuse a form's empty strings.
 * The action checks the rules itself, in the same words as the REST API.
 */
export function describeSchema(
  schema: z.ZodObject,
  options: { nullable: boolean } = { nullable: false },
): JsonObject {
  return {
    ...outline(z.toJSONSchema(schema, { io: 'input' }), options.nullable),
    type: 'object',
  };
}
