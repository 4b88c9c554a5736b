import { useApiHolder } from '@backstage/core-plugin-api';
import { dnsLabelSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { usePolled } from '../../../hooks/usePolled';
import { useTranslation } from '../../../translation';
import { checkName, isTaken } from './checkName';
import type { FieldProps } from './FieldProps';
import { FormInput } from './FormInput';
import { uiOption } from './formValues';
import { useSettled } from './useSettled';

/** The name of a new cluster, which is checked as the user types. */
export function NameField(field: FieldProps<string>): JSX.Element {
  const { t } = useTranslation();
  const apis = useApiHolder();
  const catalogNamespace = uiOption(field, 'catalogNamespace');
  const typed = field.formData;
  const name = useSettled(typed);
  const { value: answer, superseded } = usePolled(
    ['name', name, catalogNamespace],
    async (_, { signal }) =>
      name && dnsLabelSchema.safeParse(name).success
        ? checkName(apis, name, { catalogNamespace, signal })
        : 'invalid',
    { once: true },
  );
  const verdict = (name === typed && !superseded && answer) || 'checking';
  const note = typed && t(`fields.name.${verdict}`);
  // After Next, the form itself says so.
  const isSaid = field.rawErrors.includes(String(note));
  return (
    <FormInput
      field={field}
      note={isSaid ? undefined : note}
      isWrong={Boolean(typed) && (verdict === 'invalid' || isTaken(verdict))}
    />
  );
}
