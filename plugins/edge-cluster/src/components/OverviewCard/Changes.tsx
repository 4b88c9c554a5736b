import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { EventRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { useCallback } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { usePolled } from '../../hooks/usePolled';
import { edgeClusterTranslationRef } from '../../translation';
import { Age } from '../common/Age';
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
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const classes = useListStyles();
  const { value, failure } = usePolled(
    useCallback(
      signal => api.listEvents(clusterName, QUERY, { signal }),
      [api, clusterName],
    ),
  );
  if (failure || !value?.items.length) {
    return (
      <Typography variant="body2" color="textSecondary">
        {failure
          ? t('overview.changesFailed', { cause: failure.message })
          : t(value ? 'overview.noChanges' : 'states.loading')}
      </Typography>
    );
  }
  return (
    <ol aria-label={t('overview.changes')} className={classes.list}>
      {value.items.map(change => (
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
  );
}
