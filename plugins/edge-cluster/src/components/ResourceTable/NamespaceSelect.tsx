import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import TextField from '@material-ui/core/TextField';
import { useId } from 'react';
import type { PagedRows } from '../../hooks/usePagedRows';
import { edgeClusterTranslationRef } from '../../translation';

/** The filter for a user who may look into these namespaces only. */
export function NamespaceSelect<Row>(props: {
  rows: PagedRows<Row>;
  namespaces: string[];
}): JSX.Element {
  const { query, refine } = props.rows;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  return (
    <TextField
      id={useId()}
      select
      SelectProps={{ native: true }}
      InputLabelProps={{ shrink: true }}
      variant="outlined"
      size="small"
      label={t('table.namespace')}
      value={query.namespace ?? ''}
      onChange={event => refine({ namespace: event.target.value || undefined })}
    >
      <option value="">{t('table.yourNamespaces')}</option>
      {props.namespaces.map(name => (
        <option key={name}>{name}</option>
      ))}
    </TextField>
  );
}
