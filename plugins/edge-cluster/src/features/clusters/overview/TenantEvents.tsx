import type { EventRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { insideCluster, usePolled } from '../../../hooks/usePolled';
import { useTranslation } from '../../../translation';
import { Age } from '../../../components/common/Age';
import { Hint } from '../../../components/common/Hint';
import { StatusLabel } from '../../../components/common/StatusLabel';
import { Loaded } from './Loaded';
import { useListStyles } from './useListStyles';

const QUERY = { source: 'tenant', limit: 5 } as const;

function EventItem({ event }: { event: EventRow }): JSX.Element {
  const { type, reason, object, namespace, message, count } = event;
  const { t } = useTranslation();
  return (
    <li className={useListStyles().item}>
      <span>
        <StatusLabel tone={type === 'Warning' ? 'warning' : 'neutral'}>
          {reason}
        </StatusLabel>
      </span>
      <Typography variant="body2">
        {namespace ? t('overview.objectIn', { object, namespace }) : object}
        {': '}
        {message}{' '}
        <Typography variant="inherit" color="textSecondary" noWrap>
          {count > 1 && `· ${count}× `}· <Age since={event.lastSeenAt} />
        </Typography>
      </Typography>
    </li>
  );
}

/** The last few Events inside a cluster. */
export function TenantEvents(props: { clusterName: string }): JSX.Element {
  const { clusterName } = props;
  const { t } = useTranslation();
  const classes = useListStyles();
  const events = usePolled(
    ['events', clusterName, QUERY],
    (api, options) => api.listEvents(clusterName, QUERY, options),
    insideCluster(clusterName, 'events'),
  );
  return (
    <Loaded of={events}>
      {({ items, tenantUnavailable: cause }) =>
        items.length === 0 ? (
          <Hint>
            {cause
              ? t('overview.notLoaded', { cause })
              : t('overview.noEvents')}
          </Hint>
        ) : (
          <ol aria-label={t('overview.events')} className={classes.list}>
            {items.map(event => (
              <EventItem
                key={`${event.namespace}/${event.name}`}
                event={event}
              />
            ))}
          </ol>
        )
      }
    </Loaded>
  );
}
