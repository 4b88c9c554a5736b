import type { JsonObject } from '@backstage/types';
import { z } from 'zod';
import { mapValues } from '../../util/json';

type JsonSchema = z.core.JSONSchema.JSONSchema;

function outline(schema: JsonSchema, nullable: boolean): JsonObject {
  const { type, properties, additionalProperties, items } = schema;
  const choices = schema.enum && `One of: ${schema.enum.join(', ')}.`;
  const description = [schema.description, choices].filter(Boolean).join(' ');
  const outlineChild = (child: JsonSchema | boolean): JsonObject =>
    typeof child === 'boolean' ? {} : outline(child, nullable);
  return {
    ...(type && { type: nullable ? [String(type), 'null'] : type }),
    ...(description && { description }),
    ...(schema.default !== undefined && {
      default: z.json().parse(schema.default),
    }),
    ...(items && !Array.isArray(items) && { items: outlineChild(items) }),
    ...(properties && { properties: mapValues(properties, outlineChild) }),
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
  const root = z.toJSONSchema(schema, { io: 'input' });
  return {
    ...outline(root, options.nullable),
    // Only at the top: below it, a form sends `{}` for a group that was left alone.
    ...(root.required && { required: root.required }),
    type: 'object',
  };
}
