import {
  roleSchema,
  type AccessEntry,
  type Role,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import IconButton from '@material-ui/core/IconButton';
import { makeStyles } from '@material-ui/core/styles';
import RemoveIcon from '@material-ui/icons/Close';
import { useState } from 'react';
import { useTranslation } from '../../translation';
import { ActionButton } from '../../components/common/ActionButton';
import { Field } from '../../components/common/Field';
import { UpdateDialog } from '../clusters/controls/UpdateDialog';
import type { ControlProps } from '../clusters/controls/types';

const useStyles = makeStyles(theme => ({
  entry: {
    display: 'grid',
    gridTemplateColumns: '3fr 100px 2fr 30px',
    alignItems: 'center',
    gap: theme.spacing(1),
    minWidth: 0,
    margin: 0,
    padding: 0,
    border: 0,
  },
  add: { justifySelf: 'start' },
}));

interface Row {
  key: number;
  subject: string;
  role: Role;
  namespaces: string;
}

function entryOf({ subject, role, namespaces }: Row): AccessEntry {
  const names = [...new Set(namespaces.split(/[\s,]+/).filter(Boolean))];
  const narrowed = role !== 'admin' && names.length > 0;
  return {
    subject: subject.trim(),
    role,
    namespaces: narrowed ? names : undefined,
  };
}

function EntryFields(props: {
  row: Row;
  position: string;
  onChange(row: Row): void;
  onRemove(): void;
}): JSX.Element {
  const { row, position, onChange, onRemove } = props;
  const { t } = useTranslation();
  const classes = useStyles();
  const isAdmin = row.role === 'admin';
  return (
    <fieldset
      aria-label={t('controls.access.entry', { position })}
      className={classes.entry}
    >
      <Field
        label={t('controls.access.subject')}
        input={{ required: true }}
        value={row.subject}
        onChange={subject => onChange({ ...row, subject })}
      />
      <Field
        label={t('roles.label')}
        value={row.role}
        onChange={role => onChange({ ...row, role: roleSchema.parse(role) })}
      >
        {roleSchema.options.map(role => (
          <option key={role}>{role}</option>
        ))}
      </Field>
      <Field
        label={t('controls.access.namespaces')}
        input={{ required: row.role === 'edit', disabled: isAdmin }}
        value={isAdmin ? t('controls.access.all') : row.namespaces}
        onChange={namespaces => onChange({ ...row, namespaces })}
      />
      <IconButton
        size="small"
        aria-label={t('controls.access.remove', { position })}
        onClick={onRemove}
      >
        <RemoveIcon fontSize="small" />
      </IconButton>
    </fieldset>
  );
}

export function AccessDialog(props: ControlProps): JSX.Element {
  const { cluster } = props;
  const { name, owner, access = [] } = cluster;
  const { t } = useTranslation();
  const classes = useStyles();
  const [rows, setRows] = useState<Row[]>(
    access.map((entry, key) => ({
      ...entry,
      key,
      namespaces: entry.namespaces?.join(', ') ?? '',
    })),
  );

  function add(): void {
    const key = (rows.at(-1)?.key ?? 0) + 1;
    setRows([...rows, { key, subject: '', role: 'view', namespaces: '' }]);
  }

  return (
    <UpdateDialog
      title={t('controls.access.title', { name })}
      description={t('controls.access.description', { owner })}
      action={t('controls.save')}
      control={props}
      patch={{ access: rows.length > 0 ? rows.map(entryOf) : null }}
    >
      {rows.map((row, index) => (
        <EntryFields
          key={row.key}
          row={row}
          position={String(index + 1)}
          onChange={next =>
            setRows(rows.map(one => (one === row ? next : one)))
          }
          onRemove={() => setRows(rows.filter(one => one !== row))}
        />
      ))}
      <ActionButton
        variant="outlined"
        color="primary"
        className={classes.add}
        onClick={add}
      >
        {t('controls.access.add')}
      </ActionButton>
    </UpdateDialog>
  );
}
