import type { Options } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Checkbox from '@material-ui/core/Checkbox';
import FormControlLabel from '@material-ui/core/FormControlLabel';
import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import { useId } from 'react';
import { useTranslation } from '../../translation';
import { AddonValueInput } from './AddonValueInput';
import { valueAt, withValueAt, type Values } from './formAddonValues';

export interface ChosenAddon {
  name: string;
  values?: Values;
}

const useStyles = makeStyles(theme => ({
  // In line with the checkbox's label.
  details: { marginLeft: theme.spacing(4), overflowWrap: 'anywhere' },
}));

/** An add-on's checkbox, and once it is ticked, an input for each value that it opens. */
export function AddonChoice(props: {
  name: string;
  offer?: Options['addons'][number];
  isUnsuited: boolean;
  chosen?: ChosenAddon;
  disabled: boolean;
  onChange(chosen: ChosenAddon | undefined): void;
}): JSX.Element {
  const { name, offer, isUnsuited, chosen, disabled, onChange } = props;
  const { t } = useTranslation();
  const classes = useStyles();
  const aboutId = useId();
  const names = offer?.dependsOn.join(', ');

  function setValue(path: string, value: unknown): void {
    const values = withValueAt(chosen?.values, path.split('.'), value);
    onChange(values ? { name, values } : { name });
  }

  return (
    <div>
      <FormControlLabel
        label={name}
        disabled={disabled}
        control={
          <Checkbox
            color="primary"
            checked={Boolean(chosen)}
            onChange={(_, checked) => onChange(checked ? { name } : undefined)}
            inputProps={{ 'aria-describedby': aboutId }}
          />
        }
      />
      <div id={aboutId} className={classes.details}>
        {[offer?.description, names && t('fields.addons.brings', { names })]
          .filter(Boolean)
          .map(line => (
            <Typography key={line} variant="body2" color="textSecondary">
              {line}
            </Typography>
          ))}
        {isUnsuited && (
          <Typography variant="body2" color="error">
            {t('fields.addons.unsuited')}
          </Typography>
        )}
      </div>
      {chosen && offer && offer.openValues.length > 0 && (
        <div
          role="group"
          aria-label={t('fields.addons.values', { name })}
          className={classes.details}
        >
          {offer.openValues.map(path => (
            <AddonValueInput
              key={path}
              path={path}
              type={offer.valueTypes[path]}
              initialValue={valueAt(chosen.values, path.split('.'))}
              disabled={disabled}
              onChange={value => setValue(path, value)}
            />
          ))}
        </div>
      )}
    </div>
  );
}
