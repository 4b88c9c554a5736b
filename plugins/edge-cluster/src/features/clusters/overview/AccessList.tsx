import type { AccessEntry } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { useTranslation } from '../../../translation';
import { useListStyles } from './useListStyles';

export function AccessList(props: { entries: AccessEntry[] }): JSX.Element {
  const { t } = useTranslation();
  const classes = useListStyles();
  return (
    <ul aria-label={t('overview.access')} className={classes.list}>
      {props.entries.map(({ subject, role, namespaces }) => (
        <li key={`${subject} ${role}`} className={classes.item}>
          <span>{subject}</span>
          <Typography variant="body2">
            {namespaces
              ? t('overview.roleIn', {
                  role,
                  namespaces: namespaces.join(', '),
                })
              : role}
          </Typography>
        </li>
      ))}
    </ul>
  );
}
