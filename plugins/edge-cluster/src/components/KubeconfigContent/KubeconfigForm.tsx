import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { Options } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Button from '@material-ui/core/Button';
import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import CopyIcon from '@material-ui/icons/FileCopyOutlined';
import DownloadIcon from '@material-ui/icons/GetApp';
import { useState } from 'react';
import { isDenied } from '../../api/Failure';
import { edgeClusterTranslationRef } from '../../translation';
import { obstacleOf } from '../states/Obstacle';
import { ObstacleView } from '../states/ObstacleView';
import { IssueNotice } from './IssueNotice';
import { lifeChoices } from './lifeChoices';
import { LifeSelect } from './LifeSelect';
import { Usage } from './Usage';
import { useKubeconfigIssuer } from './useKubeconfigIssuer';

const useStyles = makeStyles(theme => ({
  root: { maxWidth: 720 },
  controls: {
    display: 'flex',
    flexWrap: 'wrap',
    gap: theme.spacing(1.5),
    margin: theme.spacing(3, 0),
    '& button': { textTransform: 'none' },
  },
}));

export function KubeconfigForm(props: {
  clusterName: string;
  limits: Options['limits'];
}): JSX.Element {
  const { clusterName, limits } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const classes = useStyles();
  const { choices, initial } = lifeChoices(limits);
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
        <Button
          variant="contained"
          color="primary"
          disableElevation
          startIcon={<DownloadIcon />}
          disabled={busy}
          onClick={() => issue('download', life)}
        >
          {t('kubeconfig.download')}
        </Button>
        {canCopy && (
          <Button
            variant="outlined"
            color="primary"
            startIcon={<CopyIcon />}
            disabled={busy}
            onClick={() => issue('copy', life)}
          >
            {t('kubeconfig.copy')}
          </Button>
        )}
      </div>
      <IssueNotice state={state} fileName={fileName} />
      <Usage fileName={fileName} />
    </div>
  );
}
