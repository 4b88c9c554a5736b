import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import LockIcon from '@material-ui/icons/LockOutlined';
import type { ReactNode } from 'react';
import { edgeClusterTranslationRef } from '../../translation';
import { Placeholder } from './Placeholder';

export interface RestrictedCardProps {
  title: string;
  reason: 'noInspect' | 'namespacesOnly' | 'noKubeconfig' | 'noBackups';
  action?: ReactNode;
}

/** Stands for a tab that is not for this user. That is no fault, so it does not look like one. */
export function RestrictedCard(props: RestrictedCardProps): JSX.Element {
  const { title, reason, action } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  return (
    <EntityInfoCard title={title} headerActions={action}>
      <Placeholder
        icon={LockIcon}
        tone="neutral"
        title={t(`restricted.${reason}.title`)}
        hint={t(`restricted.${reason}.hint`)}
      />
    </EntityInfoCard>
  );
}
