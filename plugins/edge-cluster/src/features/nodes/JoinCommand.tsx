import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { IssuedJoinToken } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Box from '@material-ui/core/Box';
import Typography from '@material-ui/core/Typography';
import { edgeClusterTranslationRef } from '../../translation';
import { formatTime } from '../../utils/formatTime';
import { Commands } from '../../components/common/Commands';
import { Notice } from '../../components/common/Notice';

export function JoinCommand({
  issued,
}: {
  issued: IssuedJoinToken;
}): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  return (
    <>
      {issued.warnings.map(warning => (
        <Notice key={warning} tone="warning" text={warning} />
      ))}
      <Typography variant="body2">{t('addDevice.run')}</Typography>
      <Commands text={issued.command} copyLabel={t('addDevice.copy')} />
      <Box mt={2}>
        <Typography variant="body2" color="textSecondary">
          {t('addDevice.expires', { time: formatTime(issued.expiresAt) })}
        </Typography>
      </Box>
    </>
  );
}
