import { useApiHolder } from '@backstage/core-plugin-api';
import { dnsLabelSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { usePolled } from '../../../hooks/usePolled';
import { useTranslation } from '../../../translation';
import { checkName, isTaken, nameCheckOf } from './checkName';
import type { FieldProps } from './FieldProps';
import { FormInput } from './FormInput';
import { parameter } from './formValues';
import { useSettled } from './useSettled';

/** The name of a new cluster, which is checked as the user types. */
export function NameField(field: FieldProps<string>): JSX.Element {
  const { t } = useTranslation();
  const apis = useApiHolder();
  const check = nameCheckOf(field, parameter(field, 'owner'));
  const typed = field.formData;
  const name = useSettled(typed);
  const { value: answer, superseded } = usePolled(
    ['name', name, check],
    async () =>
      name && dnsLabelSchema.safeParse(name).success
        ? checkName(apis, name, check)
        : 'invalid',
    { once: true },
  );
  const verdict = (name === typed && !superseded && answer) || 'checking';
  return (
    <FormInput
      field={field}
      note={typed && t(`fields.name.${verdict}`)}
      isWrong={Boolean(typed) && (verdict === 'invalid' || isTaken(verdict))}
    />
  );
}
