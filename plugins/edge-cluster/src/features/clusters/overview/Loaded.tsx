import Box from '@material-ui/core/Box';
import type { ReactNode } from 'react';
import type { Polled } from '../../../hooks/usePolled';
import { useTranslation } from '../../../translation';
import { formatAge } from '../../../utils/formatAge';
import { Hint } from '../../../components/common/Hint';

/** A part of the card with a request of its own. A failure shows as a hint in that part only. */
export function Loaded<Value>(props: {
  of: Polled<Value>;
  children(value: Value): ReactNode;
}): JSX.Element {
  const { value, failure, loadedAt = Date.now() } = props.of;
  const { t } = useTranslation();
  if (value === undefined) {
    return (
      <Hint>
        {failure
          ? t('overview.notLoaded', { cause: failure.message })
          : t('states.loading')}
      </Hint>
    );
  }
  return (
    <Box flex={1} minWidth={0}>
      {props.children(value)}
      {failure && (
        <Hint>
          {t('overview.stale', {
            age: formatAge(Date.now() - loadedAt),
            cause: failure.message,
          })}
        </Hint>
      )}
    </Box>
  );
}
