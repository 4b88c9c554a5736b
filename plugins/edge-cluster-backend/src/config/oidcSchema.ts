import { X509Certificate } from 'node:crypto';
import { z } from 'zod';
import { normalizedOwnerSchema } from './fields';

function isCertificate(base64: string): boolean {
  const pem = Buffer.from(base64, 'base64').toString();
  try {
    return Boolean(new X509Certificate(pem));
  } catch {
    return false;
  }
}

// A format without `{name}` would give every owner the same value, and so each other's clusters.
const formatSchema = z
  .string()
  .includes('{name}', 'must contain {name}')
  .default('{name}');

/** Checks what the API server checks, because a value that the API server refuses stops every server of the profile. */
export const oidcSchema = z.strictObject({
  issuerUrl: z
    .url({ protocol: /^https$/, error: 'must be an https URL' })
    .regex(
      /^https:\/\/[^/@?#]+(\/[^?#]*)?$/,
      'must have no credentials, query or fragment',
    ),
  clientId: z.string().min(1),
  usernameClaim: z.string().min(1).default('sub'),
  groupsClaim: z.string().min(1).default('groups'),
  extraScopes: z
    .array(z.string().regex(/^[^\s,"]+$/, 'must be one scope'))
    .default([]),
  caData: z
    .string()
    .refine(isCertificate, 'must be a PEM certificate in base64')
    .transform(text => Buffer.from(text, 'base64').toString('base64'))
    .optional(),
  bindRoles: z.boolean().default(false),
  usernameFormat: formatSchema,
  groupFormat: formatSchema,
  claimValues: z
    .array(
      z.strictObject({ ref: normalizedOwnerSchema, value: z.string().min(1) }),
    )
    .default([]),
});

export type OidcConfig = z.output<typeof oidcSchema>;
