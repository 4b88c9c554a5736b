import Box from '@material-ui/core/Box';
import type { ReactNode } from 'react';
import type { Polled } from '../../../hooks/usePolled';
import { useTranslation } from '../../../translation';
import { formatAge } from '../../../utils/formatAge';
import { Hint } from '../../../components/common/Hint';

/** A part of the card that loads by itself. It fails quietly, and in its own place. */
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
