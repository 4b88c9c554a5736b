import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { Role } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { edgeClusterTranslationRef } from '../../../translation';
import { Commands } from '../../../components/common/Commands';

export function Usage(props: { fileName: string; role: Role }): JSX.Element {
  const { fileName, role } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const commands = [
    `chmod 600 ${fileName}`,
    `export KUBECONFIG="$PWD/${fileName}"`,
    // Only an admin may list nodes.
    role === 'admin' ? 'kubectl get nodes' : 'kubectl get pods',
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
