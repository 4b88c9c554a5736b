import {
  dnsLabelSchema,
  type Backup,
  type Page,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useEffect, useRef } from 'react';
import { usePolled } from '../../hooks/usePolled';
import { useTranslation } from '../../translation';
import { formatShortTime } from '../../utils/formatTime';
import { ChoiceInput } from '../clusters/form/ChoiceInput';
import type { FieldProps } from '../clusters/form/FieldProps';
import { parameter, uiOption } from '../clusters/form/formValues';
import { useSettled } from '../clusters/form/useSettled';

const MAX_LISTED = 1000;
const NO_BACKUPS: Page<Backup> = { items: [], totalItems: 0, pageInfo: {} };

/** Picks one of the completed backups of the cluster that another parameter names. */
export function BackupField(field: FieldProps<string>): JSX.Element {
  const { t } = useTranslation();
  const typed = parameter(field, uiOption(field, 'clusterField') ?? 'name');
  const cluster = useSettled(dnsLabelSchema.safeParse(typed).data);
  const polled = usePolled(
    ['completedBackups', cluster],
    async (api, { signal }) =>
      cluster
        ? api.listBackups(
            { cluster, phase: 'Completed', limit: MAX_LISTED },
            { signal },
          )
        : NO_BACKUPS,
    { once: true },
  );
  const { value: page, failure }: Partial<typeof polled> = polled.superseded
    ? {}
    : polled;

  // A backup belongs to one cluster, so another name drops the choice.
  const { onChange } = field;
  const listedFor = useRef(cluster);
  useEffect(() => {
    if (listedFor.current && listedFor.current !== cluster) {
      onChange(undefined);
    }
    listedFor.current = cluster;
  }, [cluster, onChange]);

  function describeList(): string | undefined {
    if (!cluster) {
      return t('fields.backup.noCluster');
    }
    if (page?.pageInfo.nextCursor) {
      return t('fields.backup.newestOnly', { shown: String(MAX_LISTED) });
    }
    return page?.totalItems ? undefined : t('fields.backup.none', { cluster });
  }

  return (
    <ChoiceInput
      field={field}
      failure={failure}
      choices={page?.items.map(({ id, createdAt, reason, version }) => ({
        value: id,
        label: t('fields.backup.label', {
          time: formatShortTime(createdAt),
          reason: t(`backups.reasons.${reason}`).toLowerCase(),
          version,
        }),
      }))}
      emptyLabel={t('fields.backup.choose')}
      note={describeList()}
    />
  );
}
