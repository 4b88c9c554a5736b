import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import { edgeClusterTranslationRef } from '../../translation';
import { CopyButton } from '../common/CopyButton';

const useStyles = makeStyles(theme => ({
  commands: {
    display: 'flex',
    alignItems: 'flex-start',
    marginTop: theme.spacing(1),
    padding: theme.spacing(1.5),
    borderRadius: theme.shape.borderRadius,
    background: theme.palette.action.hover,
    '& pre': {
      flex: 1,
      margin: 0,
      fontSize: 13,
      lineHeight: 1.6,
      whiteSpace: 'pre-wrap',
      overflowWrap: 'anywhere',
    },
  },
}));

export function Usage({ fileName }: { fileName: string }): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const classes = useStyles();
  const commands = [
    `chmod 600 ${fileName}`,
    `export KUBECONFIG="$PWD/${fileName}"`,
    'kubectl get nodes',
  ].join('\n');
  return (
    <>
      <Typography variant="subtitle2" component="h4">
        {t('kubeconfig.usage')}
      </Typography>
      <Typography variant="body2" color="textSecondary">
        {t('kubeconfig.usageHint')}
      </Typography>
      <div className={classes.commands}>
        <pre>{commands}</pre>
        <CopyButton text={commands} label={t('kubeconfig.copyCommands')} />
      </div>
    </>
  );
}
