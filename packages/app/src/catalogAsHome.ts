import catalogPlugin from '@backstage/plugin-catalog/alpha';

/** The catalog at `/`, opening on Resources, since that is what clusters are. */
export const catalogAsHome = catalogPlugin.withOverrides({
  extensions: [
    catalogPlugin
      .getExtension('page:catalog')
      .override({ params: { path: '/' } }),
    catalogPlugin.getExtension('catalog-filter:catalog/kind').override({
      factory: original => original({ config: { initialFilter: 'resource' } }),
    }),
  ],
});
