import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import {
  phaseSchema,
  type Fleet,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { makeStyles } from '@material-ui/core/styles';
import { useState } from 'react';
import type { Polled } from '../../../hooks/usePolled';
import { useTranslation } from '../../../translation';
import { ActionButton } from '../../../components/common/ActionButton';
import { Hint } from '../../../components/common/Hint';
import { FailureNotice } from '../../../components/common/Notice';
import { StatusLabel } from '../../../components/common/StatusLabel';
import { phaseTone } from '../../../components/common/tones';
import { ObstacleView } from '../../../components/states/ObstacleView';
import { StaleNotice } from '../../../components/states/StaleNotice';
import { HostChecksDrawer } from './HostChecksDrawer';
import type { FleetView } from './useFleetView';

const useStyles = makeStyles(theme => ({
  cards: {
    display: 'grid',
    gridTemplateColumns: 'repeat(auto-fit, minmax(300px, 1fr))',
    gap: theme.spacing(3),
  },
  phases: {
    display: 'flex',
    flexWrap: 'wrap',
    gap: theme.spacing(1),
    '& strong': { marginLeft: theme.spacing(1), fontSize: '1.25rem' },
    '& [aria-pressed=true]': {
      borderColor: theme.palette.primary.main,
      background: theme.palette.action.selected,
    },
  },
  hosts: {
    display: 'grid',
    gap: theme.spacing(1),
    margin: 0,
    padding: 0,
    listStyle: 'none',
    overflowWrap: 'anywhere',
  },
  host: {
    ...theme.typography.body2,
    display: 'grid',
    gridTemplateColumns: 'repeat(3, minmax(0, 1fr))',
    gridAutoFlow: 'column',
    alignItems: 'center',
    gap: theme.spacing(1),
  },
}));

/** Each total is also a switch for one of the list's filters. */
function Phases(props: { fleet: Fleet; view: FleetView }): JSX.Element {
  const { phases, totalClusters, withOfflineDevices } = props.fleet;
  const { query, refine } = props.view;
  const { t } = useTranslation();
  return (
    <div
      role="group"
      aria-label={t('fleet.totals')}
      className={useStyles().phases}
    >
      <ActionButton
        variant="outlined"
        aria-pressed={!query.phase && !query.offlineDevices}
        onClick={() => refine({ phase: undefined, offlineDevices: undefined })}
      >
        {t('fleet.all')} <strong>{totalClusters}</strong>
      </ActionButton>
      {phaseSchema.options
        .filter(phase => phases[phase])
        .map(phase => (
          <ActionButton
            key={phase}
            variant="outlined"
            aria-pressed={query.phase === phase}
            onClick={() =>
              refine({ phase: query.phase === phase ? undefined : phase })
            }
          >
            <StatusLabel tone={phaseTone(phase)}>{phase}</StatusLabel>{' '}
            <strong>{phases[phase]}</strong>
          </ActionButton>
        ))}
      {withOfflineDevices > 0 && (
        <ActionButton
          variant="outlined"
          aria-pressed={query.offlineDevices ?? false}
          onClick={() =>
            refine({ offlineDevices: !query.offlineDevices || undefined })
          }
        >
          <StatusLabel tone="error">
            {t('fleet.withOfflineDevices')}
          </StatusLabel>{' '}
          <strong>{withOfflineDevices}</strong>
        </ActionButton>
      )}
    </div>
  );
}

function Hosts({ hosts, mayCheckHosts }: Fleet): JSX.Element {
  const [checked, setChecked] = useState<string>();
  const { t } = useTranslation();
  const classes = useStyles();
  return (
    <>
      <ul aria-label={t('fleet.hosts')} className={classes.hosts}>
        {hosts.map(({ name, available, clusters, message }) => (
          <li key={name}>
            <div className={classes.host}>
              <strong>{name}</strong>{' '}
              <StatusLabel tone={available ? 'ok' : 'error'}>
                {t(available ? 'fleet.available' : 'fleet.unavailable')}
              </StatusLabel>{' '}
              <span>{t('fleet.clusterCount', { count: clusters })}</span>
              {mayCheckHosts && (
                <ActionButton
                  size="small"
                  variant="outlined"
                  aria-label={t('fleet.checks.title', { host: name })}
                  onClick={() => setChecked(name)}
                >
                  {t('fleet.checks.open')}
                </ActionButton>
              )}
            </div>
            {message && <Hint>{message}</Hint>}
          </li>
        ))}
      </ul>
      {checked && (
        <HostChecksDrawer
          host={checked}
          onClose={() => setChecked(undefined)}
        />
      )}
    </>
  );
}

export function FleetSummary(props: {
  fleet: Polled<Fleet>;
  view: FleetView;
}): JSX.Element {
  const { fleet, view } = props;
  const { t } = useTranslation();
  const classes = useStyles();
  if (!fleet.value) {
    return fleet.failure ? (
      <FailureNotice
        of={fleet.failure}
        tone="warning"
        text={t('fleet.noSummary')}
      />
    ) : (
      <ObstacleView kind="loading" />
    );
  }
  return (
    <div>
      <StaleNotice of={fleet} />
      <div className={classes.cards}>
        <EntityInfoCard title={t('fleet.totals')}>
          <Phases fleet={fleet.value} view={view} />
        </EntityInfoCard>
        <EntityInfoCard title={t('fleet.hosts')}>
          <Hosts {...fleet.value} />
        </EntityInfoCard>
      </div>
    </div>
  );
}
