import { Header, Page } from '@backstage/core-components';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { edgeClusterTranslationRef } from '../../../translation';
import { FleetContent } from './FleetContent';

/** The fleet with a header of its own, for the legacy frontend system. */
export function FleetPage(): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  return (
    <Page themeId="tool">
      <Header title={t('fleet.title')} />
      <FleetContent />
    </Page>
  );
}
