import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { mayHaveWorkers } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useOptions } from '../../hooks/useOptions';
import { edgeClusterTranslationRef } from '../../translation';
import { ChoiceInput } from './ChoiceInput';
import type { FieldProps } from './FieldProps';
import { parameter, startsFromBackup } from './formValues';

export function HostField(field: FieldProps<string>): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const { value: options, failure } = useOptions();
  // A recovery goes back to its own host.
  const hasDefault = !startsFromBackup(field);
  const owner = parameter(field, 'owner');
  const host = options?.hosts.find(offered =>
    field.formData
      ? offered.name === field.formData
      : hasDefault && offered.default,
  );
  const barsWorkers =
    owner && host && !mayHaveWorkers(host.workerPods.allowedOwners, owner);
  return (
    <ChoiceInput
      field={field}
      failure={failure}
      choices={options?.hosts.map(offered => ({
        value: offered.name,
        isDefault: hasDefault && offered.default,
      }))}
      note={barsWorkers ? t('fields.host.noWorkers') : undefined}
    />
  );
}
