import { DateTime } from 'luxon';
import { formatAge } from '../../utils/formatAge';

export function Age(props: { since: string }): JSX.Element {
  const since = DateTime.fromISO(props.since);
  return (
    <time
      dateTime={props.since}
      title={since.toLocaleString(DateTime.DATETIME_MED_WITH_SECONDS)}
    >
      {formatAge(Date.now() - since.toMillis())}
    </time>
  );
}
