import { formatDurationSeconds } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { Field } from '../../../components/common/Field';
import { useTranslation } from '../../../translation';

const UNITS = [
  ['days', 86_400],
  ['hours', 3_600],
  ['minutes', 60],
] as const;

export function TtlSelect(props: {
  choices: number[];
  value: number;
  onChange(seconds: number): void;
}): JSX.Element {
  const { t } = useTranslation();
  const describe = (seconds: number): string => {
    const unit = UNITS.find(([, size]) => seconds % size === 0);
    return unit
      ? t(`life.${unit[0]}`, { count: seconds / unit[1] })
      : formatDurationSeconds(seconds);
  };
  return (
    <Field
      label={t('life.label')}
      value={String(props.value)}
      onChange={seconds => props.onChange(Number(seconds))}
    >
      {props.choices.map(seconds => (
        <option key={seconds} value={seconds}>
          {describe(seconds)}
        </option>
      ))}
    </Field>
  );
}
