import { useTemplateSecrets } from '@backstage/plugin-scaffolder-react';
import FormControl from '@material-ui/core/FormControl';
import FormHelperText from '@material-ui/core/FormHelperText';
import FormLabel from '@material-ui/core/FormLabel';
import { useOptions } from '../../hooks/useOptions';
import { useTranslation } from '../../translation';
import { Notice } from '../../components/common/Notice';
import { AddonChoice, type ChosenAddon } from './AddonChoice';
import type { Values } from './formAddonValues';
import type { FieldProps } from '../clusters/form/FieldProps';
import { chosenDistribution, uiOption } from '../clusters/form/formValues';

/** Anyone can read a task's parameters, so they get only the names. The values go in a secret, as JSON by name. */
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
  // One that is chosen stays in sight even if it is not on offer, so that it can be unticked.
  const names = [
    ...new Set([...(offers ?? []), ...chosen].map(({ name }) => name)),
  ];

  function change(name: string, addon: ChosenAddon | undefined): void {
    const next = names.flatMap(
      other =>
        (other === name ? addon : chosen.find(entry => entry.name === other)) ??
        [],
    );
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
      {failure && (
        <Notice
          tone="warning"
          text={t('fields.addons.unavailable')}
          detail={failure.message}
        />
      )}
      {names.map(name => {
        const offer = offers?.find(offered => offered.name === name);
        return (
          <AddonChoice
            key={name}
            name={name}
            offer={offer}
            isUnsuited={Boolean(offers && !offer)}
            chosen={chosen.find(entry => entry.name === name)}
            disabled={field.disabled || field.readonly}
            onChange={addon => change(name, addon)}
          />
        );
      })}
    </FormControl>
  );
}
