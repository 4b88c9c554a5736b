import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import {
  CLUSTER_STAGES,
  type ClusterStatus,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import DoneIcon from '@material-ui/icons/CheckCircle';
import BlockedIcon from '@material-ui/icons/Error';
import WaitingIcon from '@material-ui/icons/RadioButtonUnchecked';
import WorkingIcon from '@material-ui/icons/Timelapse';
import { edgeClusterTranslationRef } from '../../translation';
import { phaseTone, useToneStyles } from '../common/tones';

const LOOKS = {
  done: { Icon: DoneIcon, tone: 'ok' },
  working: { Icon: WorkingIcon, tone: 'busy' },
  blocked: { Icon: BlockedIcon, tone: 'error' },
  waiting: { Icon: WaitingIcon, tone: 'neutral' },
} as const;

const useStyles = makeStyles(theme => ({
  list: {
    display: 'grid',
    gap: theme.spacing(1),
    margin: theme.spacing(0, 0, 3),
    padding: 0,
  },
  stage: { display: 'flex', alignItems: 'center', gap: theme.spacing(1) },
}));

/** The parts of a cluster in the order in which they come up, and how far it has got. */
export function Stages({ status }: { status: ClusterStatus }): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const classes = useStyles();
  const tones = useToneStyles();
  const isDone = (type: string): boolean =>
    status.conditions.some(
      condition => condition.type === type && condition.status === 'True',
    );
  const current = CLUSTER_STAGES.find(({ type }) => !isDone(type))?.type;

  const progressOf = (type: string): keyof typeof LOOKS => {
    if (type === current) {
      return phaseTone(status.phase) === 'busy' ? 'working' : 'blocked';
    }
    return isDone(type) ? 'done' : 'waiting';
  };

  return (
    <ol aria-label={t('stages.label')} className={classes.list}>
      {CLUSTER_STAGES.map(({ type }) => {
        const progress = progressOf(type);
        const { Icon, tone } = LOOKS[progress];
        return (
          <li
            key={type}
            className={classes.stage}
            aria-current={type === current ? 'step' : undefined}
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
          </li>
        );
      })}
    </ol>
  );
}
