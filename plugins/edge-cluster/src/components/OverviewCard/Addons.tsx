import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { AddonStatus } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import { edgeClusterTranslationRef } from '../../translation';
import { StatusLabel } from '../common/StatusLabel';
import type { Tone } from '../common/tones';

const useStyles = makeStyles(theme => ({
  list: {
    display: 'grid',
    flex: 1,
    gap: theme.spacing(1),
    margin: 0,
    padding: 0,
  },
  addon: {
    display: 'grid',
    gridTemplateColumns: 'repeat(3, minmax(0, 1fr))',
    columnGap: theme.spacing(2.5),
    '& > :not(:first-child)': { gridColumn: '2 / -1' },
  },
}));

function toneOf({ phase, running }: AddonStatus): Tone {
  if (phase === 'Installed') {
    return running ? 'ok' : 'warning';
  }
  return phase === 'Failed' ? 'error' : 'busy';
}

export function Addons({ addons }: { addons: AddonStatus[] }): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const classes = useStyles();
  const describe = ({ phase, running }: AddonStatus): string => {
    if (running) {
      return t('overview.running', { phase });
    }
    return phase === 'Installed' ? t('overview.notRunning', { phase }) : phase;
  };
  return (
    <ul aria-label={t('overview.addons')} className={classes.list}>
      {addons.map(addon => (
        <li key={addon.name} className={classes.addon}>
          <span>{addon.name}</span>
          <Typography variant="body2">
            <StatusLabel tone={toneOf(addon)}>{describe(addon)}</StatusLabel>
          </Typography>
          {addon.message && (
            <Typography variant="body2" color="textSecondary">
              {addon.message}
            </Typography>
          )}
        </li>
      ))}
    </ul>
  );
}
