import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { usePolled, type Loader } from '../../hooks/usePolled';
import { useTranslation } from '../../translation';
import { FailureNotice, Notice } from '../../components/common/Notice';

/** Says whether a delete or a restore takes a backup first. */
export function SafetyBackupNotice(props: {
  /** The cache key of the dry run. */
  request: unknown[];
  dryRun: Loader<Cluster>;
}): JSX.Element | null {
  const { request, dryRun } = props;
  const { t } = useTranslation();
  const { value, failure, superseded } = usePolled(request, dryRun, {
    once: true,
  });
  if (superseded || !(value || failure)) {
    return <Notice tone="busy" text={t('controls.safetyBackup.asking')} />;
  }
  if (failure) {
    return (
      <FailureNotice
        of={failure}
        tone="warning"
        text={t('controls.safetyBackup.unknown')}
      />
    );
  }
  const backup = value?.safetyBackup;
  return backup ? (
    <Notice tone={backup.planned ? 'ok' : 'warning'} text={backup.message} />
  ) : null;
}
