import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import DoneIcon from '@material-ui/icons/CheckCircle';
import BlockedIcon from '@material-ui/icons/Error';
import WaitingIcon from '@material-ui/icons/RadioButtonUnchecked';
import WorkingIcon from '@material-ui/icons/Timelapse';
import { useTranslation } from '../../../translation';
import { formatAge } from '../../../utils/formatAge';
import { useToneStyles } from '../../../components/common/tones';
import { statusTone } from '../../../components/states/adviceFor';
import { timelineOf, timeToReady, type TimedStage } from './timeline';

const LOOKS = {
  done: { Icon: DoneIcon, tone: 'ok' },
  working: { Icon: WorkingIcon, tone: 'busy' },
  blocked: { Icon: BlockedIcon, tone: 'error' },
  waiting: { Icon: WaitingIcon, tone: 'neutral' },
} as const;

const useStyles = makeStyles(theme => ({
  root: {
    margin: theme.spacing(2.5, 0),
    '&:last-child': { marginBottom: 0 },
    '& summary': {
      ...theme.typography.body2,
      color: theme.palette.text.secondary,
      cursor: 'pointer',
    },
  },
  list: {
    display: 'grid',
    gap: theme.spacing(0.75),
    margin: theme.spacing(1.5, 0, 0),
    padding: 0,
  },
  stage: {
    display: 'grid',
    gridTemplateColumns: '20px minmax(0, 11em) minmax(0, 1fr) 4.5em',
    alignItems: 'center',
    gap: theme.spacing(1),
  },
  bar: { minWidth: 3, height: 6, borderRadius: 3, background: 'currentColor' },
}));

function Timeline({ cluster }: { cluster: Cluster }): JSX.Element {
  const { t } = useTranslation();
  const classes = useStyles();
  const tones = useToneStyles();
  const stages = timelineOf(cluster);
  const current = stages.find(({ done }) => !done);
  const spans = stages.flatMap(({ span }) => span ?? []);
  const first = Math.min(...spans.map(({ start }) => start));
  const last = Math.max(...spans.map(({ end }) => end));
  const share = (ms: number): string => `${(100 * ms) / (last - first || 1)}%`;

  const progressOf = (stage: TimedStage): keyof typeof LOOKS => {
    if (stage === current) {
      return statusTone(cluster.status) === 'busy' ? 'working' : 'blocked';
    }
    return stage.done ? 'done' : 'waiting';
  };

  return (
    <ol aria-label={t('stages.label')} className={classes.list}>
      {stages.map(stage => {
        const { type, span } = stage;
        const progress = progressOf(stage);
        const { Icon, tone } = LOOKS[progress];
        return (
          <li
            key={type}
            className={classes.stage}
            aria-current={stage === current ? 'step' : undefined}
          >
            <Icon
              fontSize="small"
              className={tones[tone]}
              titleAccess={t(`stages.${progress}`)}
            />
            <Typography
              variant="body2"
              color={progress === 'waiting' ? 'textSecondary' : 'textPrimary'}
            >
              {t(`stages.titles.${type}`)}
            </Typography>
            {span && (
              <>
                <div
                  className={`${classes.bar} ${tones.busy}`}
                  style={{
                    marginLeft: share(span.start - first),
                    width: share(span.end - span.start),
                  }}
                />
                <Typography variant="body2" color="textSecondary" align="right">
                  {span.end - span.start < 1000
                    ? t('stages.instant')
                    : formatAge(span.end - span.start)}
                </Typography>
              </>
            )}
          </li>
        );
      })}
    </ol>
  );
}

/** The parts of a cluster in the order in which they come up, and how long each took. */
export function Stages(props: {
  cluster: Cluster;
  open: boolean;
}): JSX.Element {
  const { cluster, open } = props;
  const { t } = useTranslation();
  const total = timeToReady(cluster);
  return (
    <details open={open} className={useStyles().root}>
      <summary>
        {total === undefined
          ? t('stages.timeline')
          : t('stages.timelineWithTotal', { total: formatAge(total) })}
      </summary>
      <Timeline cluster={cluster} />
    </details>
  );
}
