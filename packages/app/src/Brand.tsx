import { Link, useSidebarOpenState } from '@backstage/core-components';
import { configApiRef, useApi } from '@backstage/frontend-plugin-api';
import { makeStyles } from '@material-ui/core/styles';

const useStyles = makeStyles(theme => ({
  root: {
    display: 'flex',
    flex: 'none',
    alignItems: 'center',
    gap: theme.spacing(2),
    height: 64,
    paddingLeft: 22,
    color: theme.palette.common.white,
    fontSize: 16,
    fontWeight: 'bold',
    whiteSpace: 'nowrap',
  },
}));

export function Brand(): JSX.Element {
  const classes = useStyles();
  const title =
    useApi(configApiRef).getOptionalString('app.title') ?? 'Edge Cluster';
  const { isOpen } = useSidebarOpenState();
  return (
    <Link to="/" underline="none" aria-label={title} className={classes.root}>
      <img src="/icon.svg" alt="" width={28} height={28} />
      {isOpen && title}
    </Link>
  );
}
