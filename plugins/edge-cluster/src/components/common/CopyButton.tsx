import { CopyTextButton } from '@backstage/core-components';
import { useTranslation } from '../../translation';

export function CopyButton(props: {
  text: string;
  label: string;
}): JSX.Element {
  const { t } = useTranslation();
  return (
    <CopyTextButton
      text={props.text}
      aria-label={props.label}
      tooltipText={t('copied')}
      variant="tertiary"
    />
  );
}
