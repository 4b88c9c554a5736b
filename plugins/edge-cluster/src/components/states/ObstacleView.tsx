import Box from '@material-ui/core/Box';
import CircularProgress from '@material-ui/core/CircularProgress';
import CloudOffIcon from '@material-ui/icons/CloudOff';
import DeleteIcon from '@material-ui/icons/DeleteOutline';
import ErrorIcon from '@material-ui/icons/ErrorOutline';
import SignInIcon from '@material-ui/icons/ExitToApp';
import HourglassIcon from '@material-ui/icons/HourglassEmpty';
import LinkOffIcon from '@material-ui/icons/LinkOff';
import LockIcon from '@material-ui/icons/LockOutlined';
import SleepIcon from '@material-ui/icons/NightsStayOutlined';
import PauseIcon from '@material-ui/icons/PauseCircleOutline';
import ProblemIcon from '@material-ui/icons/ReportProblemOutlined';
import type { ReactNode } from 'react';
import { useTranslation } from '../../translation';
import type { Obstacle, ObstacleKind } from './Obstacle';
import { Placeholder, type PlaceholderProps } from './Placeholder';

const LOOKS: Record<
  Exclude<ObstacleKind, 'loading'>,
  Pick<PlaceholderProps, 'icon' | 'tone'>
> = {
  provisioning: { icon: HourglassIcon, tone: 'busy' },
  restarting: { icon: HourglassIcon, tone: 'busy' },
  asleep: { icon: SleepIcon, tone: 'neutral' },
  apiDown: { icon: PauseIcon, tone: 'warning' },
  forbidden: { icon: LockIcon, tone: 'warning' },
  signedOut: { icon: SignInIcon, tone: 'warning' },
  unreachable: { icon: CloudOffIcon, tone: 'error' },
  failed: { icon: ErrorIcon, tone: 'error' },
  unexpected: { icon: ProblemIcon, tone: 'error' },
  deleting: { icon: DeleteIcon, tone: 'neutral' },
  gone: { icon: LinkOffIcon, tone: 'neutral' },
};

export function ObstacleView(
  props: Obstacle & {
    /** The button for a user who may wake a cluster that is asleep. */
    wake?: ReactNode;
  },
): JSX.Element {
  const { kind, message } = props;
  const action = kind === 'asleep' && props.wake;
  const { t } = useTranslation();
  if (kind === 'loading') {
    return (
      <Box display="flex" justifyContent="center" py={8}>
        <CircularProgress aria-label={t('states.loading')} />
      </Box>
    );
  }
  return (
    <Placeholder
      {...LOOKS[kind]}
      title={t(`states.${kind}.title`)}
      detail={message}
      hint={t(action ? 'states.asleep.kept' : `states.${kind}.hint`)}
      action={action}
    />
  );
}
