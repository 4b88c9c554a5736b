import { z } from 'zod';
import { normalizeOwner } from '../values/entityRefs';
import { dnsLabelSchema, ownerSchema } from './fields';

/** The roles in a cluster, strongest first. @internal */
export const roleSchema = z.enum(['admin', 'edit', 'view']);
/** @public */
export type Role = z.infer<typeof roleSchema>;

/** Whether write access to the namespace would let someone take over the cluster. @internal */
export function isSystemNamespace(name: string): boolean {
  return /^(kube|edge-cluster)-/.test(name);
}

export const namespacesSchema = z.array(dnsLabelSchema).min(1).max(20);

/** The rules between a role and the namespaces that it is narrowed to. */
export function checkNamespaces(
  { role, namespaces }: { role?: Role; namespaces?: string[] },
  context: z.RefinementCtx,
): void {
  const refuse = (message: string): void =>
    context.addIssue({ code: 'custom', path: ['namespaces'], message });
  const system = namespaces?.find(isSystemNamespace);
  if (namespaces && (role ?? 'admin') === 'admin') {
    refuse('needs the role edit or view');
  } else if (role === 'edit' && system) {
    refuse(`${system} is a system namespace, where edit would equal admin`);
  }
}

/** Like `checkNamespaces`, for an entry of a spec, where `edit` has no namespaces to default to. */
export function checkEntryNamespaces(
  entry: { role: Role; namespaces?: string[] },
  context: z.RefinementCtx,
): void {
  checkNamespaces(entry, context);
  if (entry.role === 'edit' && !entry.namespaces) {
    const message = 'is required for the role edit';
    context.addIssue({ code: 'custom', path: ['namespaces'], message });
  }
}

export const accessEntrySchema = z
  .strictObject({
    subject: ownerSchema.describe('A group or user.'),
    role: roleSchema,
    namespaces: namespacesSchema
      .optional()
      .describe('Required for edit. Without it, view covers all.'),
  })
  .superRefine(checkEntryNamespaces);
/** @internal */
export type AccessEntry = z.infer<typeof accessEntrySchema>;

export const accessListSchema = z
  .array(accessEntrySchema)
  .max(50)
  .refine(
    entries =>
      new Set(
        entries.map(
          ({ subject, role }) => `${normalizeOwner(subject)} ${role}`,
        ),
      ).size === entries.length,
    'must not give a subject the same role twice',
  );

/** What the caller may do with one cluster, by the owner rule and the permission policy together. @internal */
export const clusterPermissionsSchema = z.object({
  inspect: z.boolean(),
  update: z.boolean(),
  delete: z.boolean(),
  join: z.boolean(),
  deploy: z.boolean(),
  backup: z.boolean(),
  restore: z.boolean(),
  move: z.boolean(),
  rotate: z.boolean(),
  listBackups: z.boolean(),
  deleteBackup: z.boolean(),
  clone: z.boolean(),
  namespaces: z
    .array(z.string())
    .optional()
    .describe('The only ones that it may look into. Absent for all.'),
  kubeconfigs: z
    .array(
      z.object({
        role: roleSchema,
        namespaces: z
          .array(z.string())
          .optional()
          .describe('The only ones on offer. Absent for any.'),
      }),
    )
    .describe('The roles that it may get, strongest first.'),
  oidc: z
    .boolean()
    .describe('Whether it may get the kubeconfig that holds no secret.'),
});
/** @public */
export type ClusterPermissions = z.infer<typeof clusterPermissionsSchema>;
