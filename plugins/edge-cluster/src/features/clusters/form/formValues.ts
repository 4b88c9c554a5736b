import {
  distributionSchema,
  type DistributionName,
  type Options,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { isGroup, type Values } from '../../deploy/addonValues';

/** The parts of a field's props, or of a validator's context, that describe the form. */
export interface Form {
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

/** One of the field's `ui:options` that holds an object. */
export function uiGroup({ uiSchema }: Form, key: string): Values | undefined {
  const value = uiSchema?.['ui:options']?.[key];
  return isGroup(value) ? value : undefined;
}

/** Whether the template's step chooses shared nodes for an empty field. */
export function prefersShared({ uiSchema }: Form): boolean {
  return uiSchema?.['ui:options']?.preferShared === true;
}

/** Turns the backend's "must be at most 10" into a sentence to show below a field. */
export function asSentence(rule: string): string {
  const text = rule.replace('fromBackup', 'a backup').replace(/\.?$/, '.');
  return text.replace(
    /^[a-z]+ /,
    word => word[0].toUpperCase() + word.slice(1),
  );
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

/** Undefined if a backup decides the distribution. As in the backend, the default is the first on offer. */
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
