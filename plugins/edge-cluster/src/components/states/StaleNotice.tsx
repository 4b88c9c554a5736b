import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { DateTime } from 'luxon';
import type { Polled } from '../../hooks/usePolled';
import { edgeClusterTranslationRef } from '../../translation';
import { formatAge } from '../../utils/formatAge';
import { Notice } from '../common/Notice';

/** Says so when what is on screen outlived a failed refresh. */
export function StaleNotice(props: {
  of: Polled<unknown>;
}): JSX.Element | null {
  const { failure, loadedAt } = props.of;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  if (!failure || loadedAt === undefined) {
    return null;
  }
  const time = DateTime.fromMillis(loadedAt).toLocaleString(
    DateTime.TIME_WITH_SECONDS,
  );
  return (
    <Notice
      tone="warning"
      text={t('states.stale', { time, age: formatAge(Date.now() - loadedAt) })}
      detail={failure.message}
    />
  );
}
