import type { Role } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { useTranslation } from '../../../translation';
import { Commands } from '../../../components/common/Commands';
import { Hint } from '../../../components/common/Hint';

export function Usage(props: { fileName: string; role: Role }): JSX.Element {
  const { fileName, role } = props;
  const { t } = useTranslation();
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
      <Hint>{t('kubeconfig.usageHint')}</Hint>
      <Commands text={commands} copyLabel={t('kubeconfig.copyCommands')} />
    </>
  );
}
