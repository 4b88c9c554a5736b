import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import type {
  Credential,
  CredentialPage,
  RevokedCredentials,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useCallback, useState } from 'react';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import { DEFAULT_PAGE_SIZE, usePages } from '../../../hooks/usePages';
import { edgeClusterTranslationRef } from '../../../translation';
import { formatShortTime } from '../../../utils/formatShortTime';
import { ActionButton } from '../../../components/common/ActionButton';
import { Hint } from '../../../components/common/Hint';
import { Notice } from '../../../components/common/Notice';
import { FormDialog } from '../../../components/common/FormDialog';
import { Pager, RowTable, type Column } from '../../../components/table';
import { ObstacleView } from '../../../components/states/ObstacleView';

function useColumns(): Column<Credential>[] {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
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
      title: t('credentials.expires'),
      render: row => formatShortTime(row.expiresAt),
    },
  ];
}

/** A warning about some clusters or hosts, if there are any. */
function Gap(props: {
  about:
    | 'unreachedClusters'
    | 'unlistedHosts'
    | 'pendingClusters'
    | 'unavailableHosts'
    | 'stillNamedIn';
  names: string[];
}): JSX.Element | null {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  return props.names.length > 0 ? (
    <Notice
      tone="warning"
      text={t(`offboarding.${props.about}`)}
      detail={props.names.join(', ')}
    />
  ) : null;
}

function Outcome(props: RevokedCredentials): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  return (
    <>
      <Notice
        tone="ok"
        text={t('offboarding.revoked', { count: props.revoked })}
      />
      <Gap about="pendingClusters" names={props.pendingClusters} />
      <Gap about="unavailableHosts" names={props.unavailableHosts} />
      <Gap about="stillNamedIn" names={props.stillNamedIn} />
    </>
  );
}

export function SubjectCredentials(props: {
  subject: string;
  /** A new one lists them again. */
  revision: number;
  onRevoked(): void;
}): JSX.Element {
  const { subject, revision, onRevoked } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const columns = useColumns();
  const [query, setQuery] = useState({ limit: DEFAULT_PAGE_SIZE });
  // A list asks every cluster, so it is not polled.
  const pages = usePages<typeof query, CredentialPage>(
    useCallback(
      (asked, signal) => api.listCredentials({ ...asked, subject }, { signal }),
      [api, subject],
    ),
    query,
    { once: true, revision },
  );
  const [confirming, setConfirming] = useState(false);
  const [outcome, setOutcome] = useState<RevokedCredentials>();
  const { value: page, failure, superseded } = pages.page;
  const title = t('offboarding.of', { subject });

  async function revoke(): Promise<void> {
    setOutcome(await api.revokeCredentials(subject));
    onRevoked();
  }

  // An empty list is no reason to withhold it: a cluster that did not answer may hold some.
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
      {failure && (
        <Notice
          tone="error"
          text={t('offboarding.notListed')}
          detail={failure.message}
        />
      )}
      {!page && !failure && <ObstacleView kind="loading" />}
      {page && !outcome && (
        <>
          <Gap about="unreachedClusters" names={page.unreachedClusters} />
          <Gap about="unlistedHosts" names={page.unavailableHosts} />
        </>
      )}
      {page?.items.length === 0 && <Hint>{t('offboarding.none')}</Hint>}
      {page && page.items.length > 0 && (
        <>
          <RowTable
            label={title}
            columns={columns}
            rows={page.items}
            keyOf={row => `${row.cluster}/${row.kind}/${row.id}`}
            busy={superseded}
          />
          <Pager rows={{ ...pages, query, refine: setQuery }} page={page} />
        </>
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
