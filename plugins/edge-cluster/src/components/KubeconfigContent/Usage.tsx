import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { Role } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { edgeClusterTranslationRef } from '../../translation';
import { Commands } from '../common/Commands';

export interface UsageProps {
  fileName: string;
  role: Role;
  /** One that the kubeconfig is narrowed to. */
  namespace?: string;
}

/** Something that the kubeconfig is allowed to do. */
function firstCommand({ role, namespace }: UsageProps): string {
  if (role === 'admin') {
    return 'kubectl get nodes';
  }
  return namespace
    ? `kubectl get pods --namespace ${namespace}`
    : 'kubectl get pods';
}

export function Usage(props: UsageProps): JSX.Element {
  const { fileName } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const commands = [
    `chmod 600 ${fileName}`,
    `export KUBECONFIG="$PWD/${fileName}"`,
    firstCommand(props),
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
