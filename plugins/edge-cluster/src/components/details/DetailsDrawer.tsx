import Drawer from '@material-ui/core/Drawer';
import IconButton from '@material-ui/core/IconButton';
import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import CloseIcon from '@material-ui/icons/Close';
import { useId, type ReactNode } from 'react';
import { useTranslation } from '../../translation';

const useStyles = makeStyles(theme => ({
  paper: { width: 800, maxWidth: '100%' },
  header: {
    position: 'sticky',
    top: 0,
    zIndex: 2,
    display: 'flex',
    alignItems: 'center',
    padding: theme.spacing(1, 1.5, 1, 3),
    borderBottom: `1px solid ${theme.palette.divider}`,
    background: theme.palette.background.paper,
  },
  title: { flex: 1, margin: 0, overflowWrap: 'anywhere' },
  body: { padding: theme.spacing(2, 3, 3) },
}));

/** A panel at the side of the page, open for as long as it is mounted. */
export function DetailsDrawer(props: {
  title: string;
  onClose(): void;
  children: ReactNode;
}): JSX.Element {
  const { t } = useTranslation();
  const classes = useStyles();
  const titleId = useId();
  return (
    <Drawer
      open
      anchor="right"
      onClose={() => props.onClose()}
      classes={{ paper: classes.paper }}
      PaperProps={{
        role: 'dialog',
        'aria-modal': true,
        'aria-labelledby': titleId,
      }}
    >
      <div className={classes.header}>
        <Typography
          id={titleId}
          variant="h6"
          component="h2"
          className={classes.title}
        >
          {props.title}
        </Typography>
        <IconButton
          aria-label={t('dialog.close')}
          onClick={() => props.onClose()}
        >
          <CloseIcon />
        </IconButton>
      </div>
      <div className={classes.body}>{props.children}</div>
    </Drawer>
  );
}
