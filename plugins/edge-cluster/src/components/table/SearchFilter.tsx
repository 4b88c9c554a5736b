import { useTranslation } from '../../translation';
import { TextFilter } from './TextFilter';

const LONGEST_SEARCH = 256;

export function SearchFilter(props: {
  rows: { query: { q?: string }; refine(change: { q?: string }): void };
}): JSX.Element {
  const { query, refine } = props.rows;
  const { t } = useTranslation();
  return (
    <TextFilter
      value={query.q}
      onChange={q => refine({ q })}
      type="search"
      label={t('table.search')}
      maxLength={LONGEST_SEARCH}
    />
  );
}
