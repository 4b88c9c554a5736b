import type { Options } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { makeStyles } from '@material-ui/core/styles';
import { useTranslation } from '../../translation';
import { CheckField } from '../../components/common/CheckField';
import { Field } from '../../components/common/Field';
import { Hint } from '../../components/common/Hint';
import { formatValue, readingOf, valueAt } from './formAddonValues';
import { outermostPaths, type ValueEdits } from './addonValues';

const useStyles = makeStyles(theme => ({
  root: { minWidth: 0, margin: 0, padding: 0, border: 0 },
  details: { display: 'grid', gap: theme.spacing(2), paddingLeft: 27 },
}));

export interface AddonFieldsProps {
  name: string;
  /** Absent for one that the cluster has, and that is no longer on offer. */
  offer?: Options['addons'][number];
  stored?: Record<string, unknown>;
  chosen: boolean;
  edits?: ValueEdits;
  onChoose(chosen: boolean): void;
  onEdit(edits: ValueEdits): void;
}

/** One add-on's box, and once that is ticked, a field for each of its open values. */
export function AddonFields(props: AddonFieldsProps): JSX.Element {
  const { name, offer, stored, chosen, edits } = props;
  const { t } = useTranslation();
  const classes = useStyles();
  const about = [
    offer ? offer.description : t('controls.addons.withdrawn'),
    offer?.dependsOn.length &&
      t('controls.addons.brings', { names: offer.dependsOn.join(', ') }),
  ].filter(Boolean);
  const paths = chosen && offer ? outermostPaths(offer.openValues) : [];
  return (
    <fieldset aria-label={name} className={classes.root}>
      <CheckField label={name} checked={chosen} onChange={props.onChoose} />
      <div className={classes.details}>
        {about.length > 0 && <Hint>{about.join(' · ')}</Hint>}
        {paths.map(path => {
          const type = offer?.valueTypes[path];
          const text =
            edits?.get(path) ??
            formatValue(valueAt(stored, path.split('.')), type);
          return (
            <Field
              key={path}
              multiline
              label={path}
              value={text}
              hint={t(`fields.addons.${readingOf(text, type)}`)}
              onChange={next => props.onEdit(new Map(edits).set(path, next))}
            />
          );
        })}
      </div>
    </fieldset>
  );
}
