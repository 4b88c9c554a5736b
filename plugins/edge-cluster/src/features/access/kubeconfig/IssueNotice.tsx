import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { edgeClusterTranslationRef } from '../../../translation';
import { formatTime } from '../../../utils/formatTime';
import { Notice } from '../../../components/common/Notice';
import type { IssueState } from './useKubeconfigIssuer';

/** How the last request for a kubeconfig ended. */
export function IssueNotice(props: {
  state: IssueState;
  fileName: string;
}): JSX.Element | null {
  const { state, fileName: file } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  switch (state.step) {
    case 'downloaded':
    case 'copied': {
      const time = formatTime(state.expiresAt);
      return (
        <Notice
          tone="ok"
          text={t(`kubeconfig.${state.step}`, { file, time })}
        />
      );
    }
    case 'copyRefused':
      return <Notice tone="error" text={t('kubeconfig.copyRefused')} />;
    case 'failed':
      return (
        <Notice
          tone="error"
          text={t('kubeconfig.failed')}
          detail={state.failure.message}
        />
      );
    default:
      return null;
  }
}
