import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { dnsLabelSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import TextField from '@material-ui/core/TextField';
import { useCallback, useId, useState } from 'react';
import { useDebouncedEffect } from '../../hooks/useDebouncedEffect';
import type { PagedRows } from '../../hooks/usePagedRows';
import { edgeClusterTranslationRef } from '../../translation';
import type { ResourceRow } from './types';

/** Every namespace that has been among the rows. */
function useSeenNamespaces(rows: ResourceRow[] = []): string[] {
  const [seen, setSeen] = useState<string[]>([]);
  const all = new Set([...seen, ...rows.flatMap(row => row.namespace ?? [])]);
  if (all.size > seen.length) {
    setSeen([...all].sort());
  }
  return seen;
}

/** Free text with suggestions, since a namespace need not be on any page seen so far. */
export function NamespaceFilter<Row extends ResourceRow>(props: {
  rows: PagedRows<Row>;
}): JSX.Element {
  const { page, query, refine } = props.rows;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const id = useId();
  const suggestions = useSeenNamespaces(page.value?.items);
  const [text, setText] = useState(query.namespace ?? '');
  const [refused, setRefused] = useState(false);
  const namespace = text.trim() || undefined;
  useDebouncedEffect(
    useCallback(() => {
      const valid = dnsLabelSchema.optional().safeParse(namespace).success;
      setRefused(!valid);
      if (valid && namespace !== query.namespace) {
        refine({ namespace });
      }
    }, [namespace, query.namespace, refine]),
  );
  return (
    <>
      <TextField
        id={id}
        variant="outlined"
        size="small"
        label={t('table.namespace')}
        placeholder={t('table.allNamespaces')}
        value={text}
        onChange={event => setText(event.target.value)}
        error={refused}
        helperText={refused && t('table.badNamespace')}
        inputProps={{ list: `${id}-seen`, autoComplete: 'off' }}
      />
      <datalist id={`${id}-seen`}>
        {suggestions.map(name => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
