import type { EventRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { Age } from '../../../components/common/Age';
import { Hint } from '../../../components/common/Hint';
import { StatusLabel } from '../../../components/common/StatusLabel';
import { insideCluster, usePolled } from '../../../hooks/usePolled';
import { clusterSignals } from '../../../hooks/useSignals';
import { useTranslation } from '../../../translation';
import { Loaded } from './Loaded';
import { useListStyles } from './useListStyles';

function Item(props: { event: EventRow; isChange: boolean }): JSX.Element {
  const { event, isChange } = props;
  const { type, reason, actor, object, namespace, message, count } = event;
  const { t } = useTranslation();
  const subject = namespace
    ? t('overview.objectIn', { object, namespace })
    : object;
  // A change's message starts with its actor, who has a column of their own here.
  const deed = message.startsWith(`${actor} `)
    ? message.replace(`${actor} `, '')
    : message;
  return (
    <li className={useListStyles().item}>
      <span>
        {isChange ? (
          actor ?? '–'
        ) : (
          <StatusLabel tone={type === 'Warning' ? 'warning' : 'neutral'}>
            {reason}
          </StatusLabel>
        )}
      </span>
      <Typography variant="body2">
        {isChange ? deed : `${subject}: ${message}`}{' '}
        <Typography variant="inherit" color="textSecondary" noWrap>
          {count > 1 && `· ${count}× `}· <Age since={event.lastSeenAt} />
        </Typography>
      </Typography>
    </li>
  );
}

/** The last few Events inside a cluster, or the last few changes to it. */
export function RecentEvents(props: {
  clusterName: string;
  source: 'tenant' | 'change';
}): JSX.Element {
  const { clusterName, source } = props;
  const { t } = useTranslation();
  const classes = useListStyles();
  const isChange = source === 'change';
  const events = usePolled(
    ['events', clusterName, source],
    (api, options) =>
      api.listEvents(clusterName, { source, limit: 5 }, options),
    isChange
      ? { signals: clusterSignals(clusterName, 'cluster', 'events') }
      : insideCluster(clusterName, 'events'),
  );
  const none = t(isChange ? 'overview.noChanges' : 'overview.noEvents');
  return (
    <Loaded of={events}>
      {({ items, tenantUnavailable: cause }) =>
        items.length === 0 ? (
          <Hint>{cause ? t('overview.notLoaded', { cause }) : none}</Hint>
        ) : (
          <ol
            aria-label={t(isChange ? 'overview.changes' : 'overview.events')}
            className={classes.list}
          >
            {items.map(event => (
              <Item
                key={`${event.namespace}/${event.name}`}
                event={event}
                isChange={isChange}
              />
            ))}
          </ol>
        )
      }
    </Loaded>
  );
}
