import { useId } from 'react';
import { usePolled } from '../../../hooks/usePolled';
import type { FieldProps } from './FieldProps';
import { FormInput } from './FormInput';
import { uiOption } from './formValues';
import { useSettled } from './useSettled';

const MAX_SUGGESTIONS = 50;

/** The name of an existing cluster, with suggestions. For a restore they include deleted clusters. */
export function PickerField(field: FieldProps<string>): JSX.Element {
  const id = useId();
  const withDeleted = uiOption(field, 'action') === 'restore';
  const query = { q: useSettled(field.formData), limit: MAX_SUGGESTIONS };
  const { value: pages = [] } = usePolled(
    ['suggestedClusters', query, withDeleted],
    (api, options) =>
      Promise.all([
        api.listClusters(query, options),
        ...(withDeleted ? [api.listDeletedClusters(query, options)] : []),
      ]),
    { once: true },
  );
  const names = pages.flatMap(({ items }) => items.map(({ name }) => name));
  return (
    <>
      <FormInput field={field} list={id} />
      <datalist id={id}>
        {[...new Set(names)].map(name => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
