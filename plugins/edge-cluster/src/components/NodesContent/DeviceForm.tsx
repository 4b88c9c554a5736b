import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import {
  formatDurationSeconds,
  type JoinTokenRequest,
  type Options,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import TextField, { type TextFieldProps } from '@material-ui/core/TextField';
import { makeStyles } from '@material-ui/core/styles';
import { useState, type FormEvent } from 'react';
import { edgeClusterTranslationRef } from '../../translation';
import { lifeChoices } from '../common/lifeChoices';
import { LifeSelect } from '../common/LifeSelect';
import { parseLabels } from './parseLabels';

const useStyles = makeStyles(theme => ({
  form: {
    display: 'grid',
    gap: theme.spacing(2),
    margin: theme.spacing(3, 0, 2),
  },
}));

export interface DeviceFormProps {
  /** For the submit button, which stands outside the form. */
  id: string;
  limits: Options['limits'];
  onSubmit(request: JoinTokenRequest): void;
}

export function DeviceForm(props: DeviceFormProps): JSX.Element {
  const { id, limits, onSubmit } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const classes = useStyles();
  const { choices, initial } = lifeChoices({
    preferred: limits.defaultJoinTokenTtl,
    longest: limits.maxJoinTokenTtl,
  });
  const [life, setLife] = useState(initial);
  const [texts, setTexts] = useState({ nodeName: '', nodeIp: '', labels: '' });
  const [submitted, setSubmitted] = useState(false);
  const labels = parseLabels(texts.labels);

  const field = (name: keyof typeof texts): TextFieldProps => ({
    id: `${id}-${name}`,
    variant: 'outlined',
    size: 'small',
    autoComplete: 'off',
    label: t(`addDevice.${name}.label`),
    helperText: t(`addDevice.${name}.hint`),
    value: texts[name],
    onChange: event => setTexts({ ...texts, [name]: event.target.value }),
  });

  function submit(event: FormEvent): void {
    event.preventDefault();
    setSubmitted(true);
    if (labels) {
      onSubmit({
        ttl: formatDurationSeconds(life),
        nodeName: texts.nodeName.trim() || undefined,
        nodeIp: texts.nodeIp.trim() || undefined,
        labels: Object.keys(labels).length > 0 ? labels : undefined,
      });
    }
  }

  return (
    <form id={id} className={classes.form} onSubmit={submit}>
      <LifeSelect choices={choices} value={life} onChange={setLife} />
      <TextField {...field('nodeName')} />
      <TextField {...field('nodeIp')} />
      <TextField
        {...field('labels')}
        {...(submitted &&
          !labels && {
            error: true,
            helperText: t('addDevice.labels.invalid'),
          })}
      />
    </form>
  );
}
