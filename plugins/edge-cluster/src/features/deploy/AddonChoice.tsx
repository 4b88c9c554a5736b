import Box from '@material-ui/core/Box';
import { useState } from 'react';
import { CheckField } from '../../components/common/CheckField';
import { Field } from '../../components/common/Field';
import { Hint } from '../../components/common/Hint';
import { useTranslation } from '../../translation';
import {
  formatValue,
  outermostPaths,
  parseValue,
  readingOf,
  valueAt,
  withValueAt,
  type AddonOffer,
  type ChosenAddon,
} from './addonValues';

/** An add-on's checkbox and, once that is ticked, a field for each open value. */
export function AddonChoice(props: {
  name: string;
  offer?: AddonOffer;
  /** Shown in place of the description if the add-on is not on offer. */
  unoffered?: string;
  /** Every chosen add-on. */
  chosen: ChosenAddon[];
  disabled?: boolean;
  onChange(chosen: ChosenAddon[]): void;
}): JSX.Element {
  const { name, offer, chosen, disabled, onChange } = props;
  const { t } = useTranslation();
  const own = chosen.find(addon => addon.name === name);
  // The values outlast an untick. Their texts stay as typed, since formatting a value again could drop its quotes.
  const [values, setValues] = useState(own?.values);
  const [texts, setTexts] = useState(new Map<string, string>());
  const names = offer?.dependsOn.join(', ');
  const about = [
    offer ? offer.description : props.unoffered,
    names && t('fields.addons.brings', { names }),
  ].filter(Boolean);

  function edit(path: string, text: string): void {
    const value = parseValue(text, offer?.valueTypes[path]);
    const next = withValueAt(values, path.split('.'), value);
    setTexts(new Map(texts).set(path, text));
    setValues(next);
    onChange(chosen.map(one => (one === own ? { name, values: next } : one)));
  }

  return (
    <div>
      <CheckField
        label={name}
        checked={Boolean(own)}
        disabled={disabled}
        onChange={ticked =>
          onChange(
            ticked
              ? [...chosen, { name, values }]
              : chosen.filter(one => one !== own),
          )
        }
      />
      <Box
        role="group"
        aria-label={t('fields.addons.values', { name })}
        display="grid"
        gridGap={16}
        pl={3.5}
      >
        {about.length > 0 && <Hint>{about.join(' · ')}</Hint>}
        {outermostPaths((own && offer?.openValues) ?? []).map(path => {
          const type = offer?.valueTypes[path];
          const text =
            texts.get(path) ??
            formatValue(valueAt(values, path.split('.')), type);
          return (
            <Field
              key={path}
              multiline
              label={path}
              value={text}
              hint={t(`fields.addons.${readingOf(text, type)}`)}
              input={{ disabled }}
              onChange={next => edit(path, next)}
            />
          );
        })}
      </Box>
    </div>
  );
}
