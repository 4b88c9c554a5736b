import { LinkButton } from '@backstage/core-components';
import { useRouteRef } from '@backstage/core-plugin-api';
import AddIcon from '@material-ui/icons/Add';
import { templateRouteRef } from '../../../routes';
import { useTranslation } from '../../../translation';

const TEMPLATE = { namespace: 'default', templateName: 'edge-cluster-create' };

/** Absent in an app that has no scaffolder. */
export function CreateButton(): JSX.Element | null {
  const { t } = useTranslation();
  const templateRoute = useRouteRef(templateRouteRef);
  if (!templateRoute) {
    return null;
  }
  return (
    <LinkButton
      to={templateRoute(TEMPLATE)}
      variant="contained"
      color="primary"
      disableElevation
      startIcon={<AddIcon />}
      style={{ textTransform: 'none' }}
    >
      {t('fleet.create')}
    </LinkButton>
  );
}
