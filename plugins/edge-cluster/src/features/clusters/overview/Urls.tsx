import { Link } from '@backstage/core-components';
import Typography from '@material-ui/core/Typography';
import { CopyButton } from '../../../components/common/CopyButton';
import { Hint } from '../../../components/common/Hint';
import { usePolled } from '../../../hooks/usePolled';
import { clusterSignals } from '../../../hooks/useSignals';
import { useTranslation } from '../../../translation';
import { Loaded } from './Loaded';
import { useListStyles } from './useListStyles';

const MAX_SHOWN = 10;

/** Where the host serves the Ingresses of a cluster with shared nodes. */
export function Urls(props: { clusterName: string }): JSX.Element {
  const { clusterName } = props;
  const { t } = useTranslation();
  const classes = useListStyles();
  const polled = usePolled(
    ['urls', clusterName],
    (api, options) => api.listUrls(clusterName, options),
    { signals: clusterSignals(clusterName, 'urls') },
  );
  return (
    <Loaded of={polled}>
      {({ items }) =>
        items.length === 0 ? (
          <Hint>{t('overview.urls.none')}</Hint>
        ) : (
          <>
            <ul aria-label={t('overview.urls.title')} className={classes.list}>
              {items.slice(0, MAX_SHOWN).map(({ namespace, name, url }) => (
                <li key={url} className={classes.row}>
                  <div>
                    <Link to={url}>{url}</Link>
                    <Typography variant="body2" color="textSecondary">
                      {t('overview.objectIn', { object: name, namespace })}
                    </Typography>
                  </div>
                  <CopyButton
                    text={url}
                    label={t('overview.urls.copy', { name })}
                  />
                </li>
              ))}
            </ul>
            {items.length > MAX_SHOWN && (
              <Hint>
                {t('overview.urls.more', { shown: String(MAX_SHOWN) })}
              </Hint>
            )}
          </>
        )
      }
    </Loaded>
  );
}
