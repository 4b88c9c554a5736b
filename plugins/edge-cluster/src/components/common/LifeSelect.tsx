import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { formatDurationSeconds } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import TextField from '@material-ui/core/TextField';
import { useId } from 'react';
import { edgeClusterTranslationRef } from '../../translation';

const UNITS = [
  ['days', 86_400],
  ['hours', 3_600],
  ['minutes', 60],
] as const;

export function LifeSelect(props: {
  choices: number[];
  value: number;
  onChange(seconds: number): void;
}): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const describe = (seconds: number): string => {
    const unit = UNITS.find(([, size]) => seconds % size === 0);
    return unit
      ? t(`life.${unit[0]}`, { count: seconds / unit[1] })
      : formatDurationSeconds(seconds);
  };
  return (
    <TextField
      id={useId()}
      select
      SelectProps={{ native: true }}
      variant="outlined"
      size="small"
      label={t('life.label')}
      value={props.value}
      onChange={event => props.onChange(Number(event.target.value))}
    >
      {props.choices.map(seconds => (
        <option key={seconds} value={seconds}>
          {describe(seconds)}
        </option>
      ))}
    </TextField>
  );
}
