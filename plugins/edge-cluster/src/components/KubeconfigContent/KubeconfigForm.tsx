import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { Options } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import CopyIcon from '@material-ui/icons/FileCopyOutlined';
import DownloadIcon from '@material-ui/icons/GetApp';
import { useState } from 'react';
import { isDenied } from '../../api/Failure';
import { edgeClusterTranslationRef } from '../../translation';
import { ActionButton } from '../common/ActionButton';
import { lifeChoices } from '../common/lifeChoices';
import { LifeSelect } from '../common/LifeSelect';
import { obstacleOf } from '../states/Obstacle';
import { ObstacleView } from '../states/ObstacleView';
import { IssueNotice } from './IssueNotice';
import { Usage } from './Usage';
import { useKubeconfigIssuer } from './useKubeconfigIssuer';

// Kubernetes issues no token for less than ten minutes.
const SHORTEST_LIFE_SECONDS = 600;

const useStyles = makeStyles(theme => ({
  root: { maxWidth: 720 },
  controls: {
    display: 'flex',
    flexWrap: 'wrap',
    gap: theme.spacing(1.5),
    margin: theme.spacing(3, 0),
  },
}));

export function KubeconfigForm(props: {
  clusterName: string;
  limits: Options['limits'];
}): JSX.Element {
  const { clusterName, limits } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const classes = useStyles();
  const { choices, initial } = lifeChoices({
    preferred: limits.defaultKubeconfigTtl,
    longest: limits.maxKubeconfigTtl,
    shortestSeconds: SHORTEST_LIFE_SECONDS,
  });
  const [life, setLife] = useState(initial);
  const { fileName, state, issue } = useKubeconfigIssuer(clusterName);

  if (state.step === 'failed' && isDenied(state.failure)) {
    return <ObstacleView {...obstacleOf(state.failure)} />;
  }
  const busy = state.step === 'issuing';
  // Pages that are not served over HTTPS have no clipboard.
  const canCopy = 'clipboard' in window.navigator;
  return (
    <div className={classes.root}>
      <Typography variant="body2">
        {t('kubeconfig.description', { name: clusterName })}
      </Typography>
      <div className={classes.controls}>
        <LifeSelect choices={choices} value={life} onChange={setLife} />
        <ActionButton
          variant="contained"
          color="primary"
          startIcon={<DownloadIcon />}
          disabled={busy}
          onClick={() => issue('download', life)}
        >
          {t('kubeconfig.download')}
        </ActionButton>
        {canCopy && (
          <ActionButton
            variant="outlined"
            color="primary"
            startIcon={<CopyIcon />}
            disabled={busy}
            onClick={() => issue('copy', life)}
          >
            {t('kubeconfig.copy')}
          </ActionButton>
        )}
      </div>
      <IssueNotice state={state} fileName={fileName} />
      <Usage fileName={fileName} />
    </div>
  );
}
