import type { EventRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { usePolled } from '../../../hooks/usePolled';
import { clusterSignals } from '../../../hooks/useSignals';
import { useTranslation } from '../../../translation';
import { Age } from '../../../components/common/Age';
import { Hint } from '../../../components/common/Hint';
import { Loaded } from './Loaded';
import { useListStyles } from './useListStyles';

const QUERY = { source: 'change', limit: 5 } as const;

/** A message starts with its actor, who has a column of their own here. */
function deedOf({ actor, message }: EventRow): string {
  return actor && message.startsWith(`${actor} `)
    ? message.slice(actor.length + 1)
    : message;
}

/** The last few changes to a cluster, and who made them. */
export function Changes(props: { clusterName: string }): JSX.Element {
  const { clusterName } = props;
  const { t } = useTranslation();
  const classes = useListStyles();
  const changes = usePolled(
    ['events', clusterName, QUERY],
    (api, options) => api.listEvents(clusterName, QUERY, options),
    { signals: clusterSignals(clusterName, 'cluster', 'events') },
  );
  return (
    <Loaded of={changes}>
      {({ items }) =>
        items.length === 0 ? (
          <Hint>{t('overview.noChanges')}</Hint>
        ) : (
          <ol aria-label={t('overview.changes')} className={classes.list}>
            {items.map(change => (
              <li key={change.name} className={classes.item}>
                <span>{change.actor ?? '–'}</span>
                <Typography variant="body2">
                  {deedOf(change)}{' '}
                  <Typography variant="inherit" color="textSecondary" noWrap>
                    · <Age since={change.lastSeenAt} />
                  </Typography>
                </Typography>
              </li>
            ))}
          </ol>
        )
      }
    </Loaded>
  );
}
