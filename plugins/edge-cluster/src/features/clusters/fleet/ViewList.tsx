import type { Page } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import CloudOffIcon from '@material-ui/icons/CloudOff';
import InboxIcon from '@material-ui/icons/InboxOutlined';
import ProblemIcon from '@material-ui/icons/ReportProblemOutlined';
import SearchIcon from '@material-ui/icons/Search';
import type { ReactNode } from 'react';
import type { Failure } from '../../../api/Failure';
import { ActionButton } from '../../../components/common/ActionButton';
import { Notice } from '../../../components/common/Notice';
import { ObstacleView } from '../../../components/states/ObstacleView';
import { Placeholder } from '../../../components/states/Placeholder';
import { StaleNotice } from '../../../components/states/StaleNotice';
import type { PagedRows } from '../../../hooks/usePagedRows';
import type { UrlView } from '../../../hooks/useUrlView';
import { useTranslation } from '../../../translation';

interface ViewProps {
  /** The group of messages that names what is listed. */
  subject: 'fleet' | 'devices';
  view: Pick<UrlView<object>, 'filtered' | 'ignored' | 'problem' | 'reset'>;
}

/** Stands in for the list when its URL asks for something that cannot be. */
function BadView(props: ViewProps & { problem: string }): JSX.Element {
  const { t } = useTranslation();
  return (
    <Placeholder
      icon={ProblemIcon}
      tone="warning"
      title={t('fleet.badView.title')}
      detail={props.problem}
      hint={t('fleet.badView.hint')}
      action={
        <ActionButton
          variant="outlined"
          color="primary"
          onClick={() => props.view.reset()}
        >
          {t(`${props.subject}.badView.reset`)}
        </ActionButton>
      }
    />
  );
}

/** Shows its children only if the URL can be used, and names the parts of it that are ignored. */
export function ViewGate(
  props: ViewProps & { children: ReactNode },
): JSX.Element {
  const { ignored, problem } = props.view;
  const { t } = useTranslation();
  return (
    <>
      {ignored.length > 0 && (
        <Notice
          tone="warning"
          text={t('fleet.ignored')}
          detail={ignored.join(', ')}
        />
      )}
      {problem ? <BadView {...props} problem={problem} /> : props.children}
    </>
  );
}

function NoAnswer(props: ViewProps & { failure?: Failure }): JSX.Element {
  const { failure, subject } = props;
  const { t } = useTranslation();
  if (!failure) {
    return <ObstacleView kind="loading" />;
  }
  if (failure.kind === 'signedOut') {
    return <ObstacleView kind="signedOut" />;
  }
  if (failure.kind === 'invalid') {
    return <BadView {...props} problem={failure.message} />;
  }
  const state = failure.kind === 'forbidden' ? 'forbidden' : 'failed';
  return (
    <Placeholder
      icon={CloudOffIcon}
      tone="error"
      title={t(`${subject}.${state}.title`)}
      detail={failure.message}
      hint={t(`${subject}.${state}.hint`)}
    />
  );
}

/** An empty list means that there is nothing only if every host has answered. */
function NoRows(
  props: Pick<ViewProps, 'subject'> & { filtered: boolean; partial: boolean },
): JSX.Element {
  const { t } = useTranslation();
  const unfiltered = props.partial ? 'unknown' : 'empty';
  const state = props.filtered
    ? 'table.noMatch'
    : (`${props.subject}.${unfiltered}` as const);
  return (
    <Placeholder
      icon={props.filtered ? SearchIcon : InboxIcon}
      tone="neutral"
      title={t(`${state}.title`)}
      hint={t(`${state}.hint`)}
    />
  );
}

/** The states of a list that spans all hosts. Its children are the table. */
export function ViewList<
  Row,
  Answer extends Page<Row> & { unavailableHosts: string[] },
>(
  props: ViewProps & { rows: PagedRows<Row, Answer>; children: ReactNode },
): JSX.Element {
  const { subject, view, rows } = props;
  const { t } = useTranslation();
  const { value, failure, superseded } = rows.page;
  if (!value) {
    return <NoAnswer {...props} failure={superseded ? undefined : failure} />;
  }
  const partial = value.unavailableHosts.length > 0;
  return (
    <>
      <StaleNotice of={rows.page} />
      {partial && (
        <Notice
          tone="warning"
          text={t('fleet.partial')}
          detail={value.unavailableHosts.join(', ')}
        />
      )}
      {value.items.length === 0 ? (
        <NoRows
          subject={subject}
          filtered={view.filtered || superseded || rows.pageIndex > 0}
          partial={partial}
        />
      ) : (
        props.children
      )}
    </>
  );
}
