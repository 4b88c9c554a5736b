import { useTemplateSecrets } from '@backstage/plugin-scaffolder-react';
import FormControl from '@material-ui/core/FormControl';
import FormHelperText from '@material-ui/core/FormHelperText';
import FormLabel from '@material-ui/core/FormLabel';
import { useOptions } from '../../hooks/useOptions';
import { useTranslation } from '../../translation';
import { FailureNotice } from '../../components/common/Notice';
import { AddonChoice } from './AddonChoice';
import type { ChosenAddon, Values } from './addonValues';
import type { FieldProps } from '../clusters/form/FieldProps';
import { chosenDistribution, uiOption } from '../clusters/form/formValues';

/** Anyone can read a task's parameters, so the parameter holds only the add-ons' names. The values go in a secret, as JSON by name. */
export function AddonsField(field: FieldProps<ChosenAddon[]>): JSX.Element {
  const { schema, uiSchema, formData = [] } = field;
  const { secrets, setSecrets } = useTemplateSecrets();
  const secret = uiOption(field, 'secret') ?? 'addonValues';
  const values = new Map(
    Object.entries<Values>(JSON.parse(secrets[secret] ?? '{}')),
  );
  const chosen: ChosenAddon[] = formData.map(addon => ({
    values: values.get(addon.name),
    ...addon,
  }));
  const { t } = useTranslation();
  const { value: options, failure } = useOptions();
  const distribution = chosenDistribution(field, options);
  const offers = options?.addons.filter(
    ({ distributions }) =>
      !distribution || distributions.includes(distribution),
  );
  // A chosen add-on stays listed even if it is not on offer, so that it can be unticked.
  const names = [
    ...new Set([...(offers ?? []), ...chosen].map(({ name }) => name)),
  ];

  function change(next: ChosenAddon[]): void {
    const entries = next.map(entry => [entry.name, entry.values]);
    setSecrets({ [secret]: JSON.stringify(Object.fromEntries(entries)) });
    field.onChange(next.map(entry => ({ name: entry.name })));
  }

  return (
    <FormControl component="fieldset" id={field.idSchema.$id}>
      <FormLabel component="legend" focused={false}>
        {uiSchema['ui:title'] ?? schema.title ?? field.name}
      </FormLabel>
      <FormHelperText>
        {uiSchema['ui:description'] ?? schema.description}{' '}
        {!options && !failure && t('fields.loading')}
        {options && names.length === 0 && t('fields.addons.none')}
      </FormHelperText>
      <FailureNotice
        of={failure}
        tone="warning"
        text={t('fields.addons.unavailable')}
      />
      {names.map(name => (
        <AddonChoice
          key={name}
          name={name}
          offer={offers?.find(offered => offered.name === name)}
          unoffered={offers && t('fields.addons.unsuited')}
          chosen={chosen}
          disabled={field.disabled || field.readonly}
          onChange={change}
        />
      ))}
    </FormControl>
  );
}
