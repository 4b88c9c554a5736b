import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import Typography from '@material-ui/core/Typography';
import { edgeClusterTranslationRef } from '../../translation';
import { Commands } from '../common/Commands';

export function Usage({ fileName }: { fileName: string }): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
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
      <Commands text={commands} copyLabel={t('kubeconfig.copyCommands')} />
    </>
  );
}
