import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import TextField from '@material-ui/core/TextField';
import { useCallback, useId, useState } from 'react';
import { useDebouncedEffect } from '../../hooks/useDebouncedEffect';
import type { PagedRows } from '../../hooks/usePagedRows';
import { edgeClusterTranslationRef } from '../../translation';

const LONGEST_SEARCH = 256;

export function SearchFilter<Row>(props: {
  rows: PagedRows<Row>;
}): JSX.Element {
  const { query, refine } = props.rows;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const [text, setText] = useState(query.q ?? '');
  const q = text.trim() || undefined;
  useDebouncedEffect(
    useCallback(() => {
      if (q !== query.q) {
        refine({ q });
      }
    }, [q, query.q, refine]),
  );
  return (
    <TextField
      id={useId()}
      type="search"
      variant="outlined"
      size="small"
      label={t('table.search')}
      value={text}
      onChange={event => setText(event.target.value)}
      inputProps={{ maxLength: LONGEST_SEARCH, autoComplete: 'off' }}
    />
  );
}
