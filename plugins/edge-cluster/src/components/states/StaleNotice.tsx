import { DateTime } from 'luxon';
import type { Polled } from '../../hooks/usePolled';
import { useTranslation } from '../../translation';
import { formatAge } from '../../utils/formatAge';
import { Notice } from '../common/Notice';

/** Gives the age of the content on screen after its refresh has failed. */
export function StaleNotice(props: {
  of: Polled<unknown>;
}): JSX.Element | null {
  const { failure, loadedAt } = props.of;
  const { t } = useTranslation();
  if (!failure || loadedAt === undefined) {
    return null;
  }
  const age = formatAge(Date.now() - loadedAt);
  if (failure.kind === 'restarting') {
    return <Notice tone="busy" text={t('states.restarting.stale', { age })} />;
  }
  const time = DateTime.fromMillis(loadedAt).toLocaleString(
    DateTime.TIME_WITH_SECONDS,
  );
  return (
    <Notice
      tone="warning"
      text={t('states.stale', { time, age })}
      detail={failure.message}
    />
  );
}
