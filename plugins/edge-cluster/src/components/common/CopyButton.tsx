import { CopyTextButton } from '@backstage/core-components';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { edgeClusterTranslationRef } from '../../translation';

export function CopyButton(props: {
  text: string;
  label: string;
}): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  return (
    <CopyTextButton
      text={props.text}
      aria-label={props.label}
      tooltipText={t('copied')}
      variant="tertiary"
    />
  );
}
