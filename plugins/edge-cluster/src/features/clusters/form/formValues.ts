import {
  distributionSchema,
  type DistributionName,
  type Options,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

/** What a field's props, or a validator's context, tell of the form around it. */
interface Form {
  uiSchema?: { 'ui:options'?: Record<string, unknown> };
  formContext?: {
    formData?: Record<string, unknown> & { fromBackup?: { id?: string } };
  };
}

function asText(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** One of the field's `ui:options`. */
export function uiOption({ uiSchema }: Form, key: string): string | undefined {
  return asText(uiSchema?.['ui:options']?.[key]);
}

/** Another parameter of the template, from any of its steps. */
export function parameter(
  { formContext }: Form,
  key: string,
): string | undefined {
  return asText(formContext?.formData?.[key]);
}

export function startsFromBackup({ formContext }: Form): boolean {
  return Boolean(formContext?.formData?.fromBackup?.id);
}

/** Undefined if it is left to a backup. Like the backend, it falls back on the first that is on offer. */
export function chosenDistribution(
  form: Form,
  options: Options | undefined,
): DistributionName | undefined {
  const { data } = distributionSchema.safeParse(
    uiOption(form, 'distribution') ?? parameter(form, 'distribution'),
  );
  return (
    data ??
    (startsFromBackup(form) ? undefined : options?.versions[0]?.distribution)
  );
}
