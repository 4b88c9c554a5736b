import type { AddonStatus } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { useTranslation } from '../../translation';
import { StatusLabel } from '../../components/common/StatusLabel';
import type { Tone } from '../../components/common/tones';
import { useListStyles } from '../clusters/overview/useListStyles';

function toneOf({ phase, running }: AddonStatus): Tone {
  if (phase === 'Installed') {
    return running ? 'ok' : 'warning';
  }
  return phase === 'Failed' ? 'error' : 'busy';
}

export function Addons(props: {
  addons: AddonStatus[];
  sleeping: boolean;
}): JSX.Element {
  const { addons, sleeping } = props;
  const { t } = useTranslation();
  const classes = useListStyles();
  // Nothing is meant to run during sleep, so only a failure is worth showing.
  const isResting = ({ phase }: AddonStatus): boolean =>
    sleeping && phase !== 'Failed';
  const describe = ({ phase, running }: AddonStatus): string => {
    if (running) {
      return t('overview.running', { phase });
    }
    return phase === 'Installed' ? t('overview.notRunning', { phase }) : phase;
  };
  return (
    <ul aria-label={t('overview.addons')} className={classes.list}>
      {addons.map(addon => (
        <li key={addon.name} className={classes.item}>
          <span>{addon.name}</span>
          <Typography variant="body2">
            {isResting(addon) ? (
              <StatusLabel tone="neutral">{addon.phase}</StatusLabel>
            ) : (
              <StatusLabel tone={toneOf(addon)}>{describe(addon)}</StatusLabel>
            )}
          </Typography>
          {addon.message && !isResting(addon) && (
            <Typography variant="body2" color="textSecondary">
              {addon.message}
            </Typography>
          )}
        </li>
      ))}
    </ul>
  );
}
