import { Header, Page } from '@backstage/core-components';
import { useTranslation } from '../../../translation';
import { FleetContent } from './FleetContent';

/** The fleet with a header of its own, for the legacy frontend system. */
export function FleetPage(): JSX.Element {
  const { t } = useTranslation();
  return (
    <Page themeId="tool">
      <Header title={t('fleet.title')} />
      <FleetContent />
    </Page>
  );
}
