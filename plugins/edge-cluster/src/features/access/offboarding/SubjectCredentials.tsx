import { useApi } from '@backstage/core-plugin-api';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import type {
  Credential,
  CredentialPage,
  RevokedCredentials,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import { usePagedRows } from '../../../hooks/usePagedRows';
import { useTranslation } from '../../../translation';
import { ActionButton } from '../../../components/common/ActionButton';
import { Hint } from '../../../components/common/Hint';
import { FailureNotice, Notice } from '../../../components/common/Notice';
import { FormDialog } from '../../../components/common/FormDialog';
import { PagedTable, type Column } from '../../../components/table';
import { ObstacleView } from '../../../components/states/ObstacleView';
import { formatShortTime } from '../../../utils/formatTime';

function useColumns(): Column<Credential>[] {
  const { t } = useTranslation();
  return [
    {
      title: t('offboarding.cluster'),
      wraps: true,
      render: row => row.cluster,
    },
    {
      title: t('columns.type'),
      render: row => t(`offboarding.kinds.${row.kind}`),
    },
    { title: t('credentials.id'), render: row => row.id },
    {
      title: t('roles.label'),
      wraps: true,
      render: ({ role, namespaces }) =>
        role && namespaces
          ? t('overview.roleIn', { role, namespaces: namespaces.join(', ') })
          : role,
    },
    {
      title: t('credentials.issued'),
      render: row => formatShortTime(row.createdAt),
    },
    {
      title: t('credentials.expires'),
      render: row => formatShortTime(row.expiresAt),
    },
  ];
}

/** A warning about some clusters or hosts, if there are any. */
function Warning(props: {
  about:
    | 'unreachedClusters'
    | 'unlistedHosts'
    | 'pendingClusters'
    | 'unavailableHosts'
    | 'stillNamedIn';
  names: string[];
}): JSX.Element | null {
  const { t } = useTranslation();
  return props.names.length > 0 ? (
    <Notice
      tone="warning"
      text={t(`offboarding.${props.about}`)}
      detail={props.names.join(', ')}
    />
  ) : null;
}

function Outcome(props: RevokedCredentials): JSX.Element {
  const { t } = useTranslation();
  return (
    <>
      <Notice
        tone="ok"
        text={t('offboarding.revoked', { count: props.revoked })}
      />
      <Warning about="pendingClusters" names={props.pendingClusters} />
      <Warning about="unavailableHosts" names={props.unavailableHosts} />
      <Warning about="stillNamedIn" names={props.stillNamedIn} />
    </>
  );
}

export function SubjectCredentials(props: {
  subject: string;
  /** Counts the searches. Each one lists the credentials again. */
  search: number;
}): JSX.Element {
  const { subject } = props;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const columns = useColumns();
  // The list asks every cluster, so it is not polled.
  const rows = usePagedRows<Credential, CredentialPage>(
    ['credentials', subject, props.search],
    (_, query, options) => api.listCredentials({ ...query, subject }, options),
    { once: true },
  );
  const [confirming, setConfirming] = useState(false);
  const [outcome, setOutcome] = useState<RevokedCredentials>();
  const { value: page, failure } = rows.page;
  const title = t('offboarding.of', { subject });

  async function revoke(): Promise<void> {
    setOutcome(await api.revokeCredentials(subject));
    rows.page.refresh();
  }

  // The button stays when the list is empty, because a cluster that did not answer may hold credentials.
  const revokeAll = failure?.kind !== 'forbidden' && (
    <ActionButton
      variant="contained"
      color="primary"
      onClick={() => setConfirming(true)}
    >
      {t('revokeAll.action')}
    </ActionButton>
  );
  return (
    <EntityInfoCard title={title} headerActions={revokeAll}>
      {outcome && <Outcome {...outcome} />}
      <FailureNotice of={failure} text={t('offboarding.notListed')} />
      {!page && !failure && <ObstacleView kind="loading" />}
      {page && !outcome && (
        <>
          <Warning about="unreachedClusters" names={page.unreachedClusters} />
          <Warning about="unlistedHosts" names={page.unavailableHosts} />
        </>
      )}
      {page?.items.length === 0 && <Hint>{t('offboarding.none')}</Hint>}
      {page && page.items.length > 0 && (
        <PagedTable
          label={title}
          columns={columns}
          rows={rows}
          keyOf={row => `${row.cluster}/${row.kind}/${row.id}`}
        />
      )}
      {confirming && (
        <FormDialog
          title={t('offboarding.confirm.title', { subject })}
          description={t('offboarding.confirm.description')}
          action={t('revokeAll.action')}
          submit={revoke}
          onClose={() => setConfirming(false)}
        />
      )}
    </EntityInfoCard>
  );
}
