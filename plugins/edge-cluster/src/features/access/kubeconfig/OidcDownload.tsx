import { useApi } from '@backstage/core-plugin-api';
import Box from '@material-ui/core/Box';
import Typography from '@material-ui/core/Typography';
import DownloadIcon from '@material-ui/icons/GetApp';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import { useRequest } from '../../../hooks/useRequest';
import { useTranslation } from '../../../translation';
import { ActionButton } from '../../../components/common/ActionButton';
import { Hint } from '../../../components/common/Hint';
import { FailureNotice } from '../../../components/common/Notice';
import { saveFile } from '../../../utils/saveFile';

/** Offers the kubeconfig that signs in at the company's issuer, and so holds no secret. */
export function OidcDownload(props: { clusterName: string }): JSX.Element {
  const { clusterName } = props;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const { busy, failure, send } = useRequest();

  const download = (): Promise<void> =>
    send(async () => {
      const { kubeconfig } = await api.getOidcKubeconfig(clusterName);
      saveFile(`${clusterName}.oidc.kubeconfig`, kubeconfig);
    });

  return (
    <div>
      <Typography variant="subtitle2" component="h4">
        {t('oidc.title')}
      </Typography>
      <Hint>{t('oidc.description')}</Hint>
      <Box my={1.5}>
        <ActionButton
          variant="outlined"
          color="primary"
          startIcon={<DownloadIcon />}
          disabled={busy}
          onClick={download}
        >
          {t('oidc.download')}
        </ActionButton>
      </Box>
      <FailureNotice of={failure} text={t('oidc.failed')} />
    </div>
  );
}
