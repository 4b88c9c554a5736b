import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import LockIcon from '@material-ui/icons/LockOutlined';
import type { ReactNode } from 'react';
import { useTranslation } from '../../translation';
import { Placeholder } from './Placeholder';

export interface RestrictedCardProps {
  title: string;
  reason: 'noInspect' | 'namespacesOnly' | 'noKubeconfig' | 'noBackups';
  action?: ReactNode;
}

/** Replaces a tab that the user may not see. It is styled as neutral, because nothing has failed. */
export function RestrictedCard(props: RestrictedCardProps): JSX.Element {
  const { title, reason, action } = props;
  const { t } = useTranslation();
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
