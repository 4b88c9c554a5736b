import { makeStyles } from '@material-ui/core/styles';
import { useLayoutEffect, useRef, type RefObject } from 'react';

// eslint-disable-next-line no-control-regex
const TERMINAL_CODES = /\u001b\[[0-?]*[ -/]*[@-~]/g;
const NEAR_END_PX = 24;

const useStyles = makeStyles(theme => ({
  root: {
    height: '45vh',
    minHeight: 200,
    margin: 0,
    padding: theme.spacing(1.5),
    overflowY: 'auto',
    borderRadius: theme.shape.borderRadius,
    background: theme.palette.action.hover,
    fontSize: 12,
    lineHeight: 1.5,
    whiteSpace: 'pre-wrap',
    overflowWrap: 'anywhere',
  },
}));

/**
 * Plain text that stays scrolled to its end until the user scrolls away.
 * Backstage's LogViewer would turn a tenant's text into links, and jumps to the end at every line.
 */
export function LogPane(props: {
  label: string;
  text: string;
  textRef: RefObject<HTMLPreElement>;
}): JSX.Element {
  const { label, text, textRef } = props;
  const atEnd = useRef(true);
  useLayoutEffect(() => {
    if (atEnd.current && textRef.current) {
      textRef.current.scrollTop = textRef.current.scrollHeight;
    }
  }, [text, textRef]);
  return (
    <pre
      ref={textRef}
      role="log"
      aria-label={label}
      aria-live="off"
      // eslint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll the log.
      tabIndex={0}
      className={useStyles().root}
      onScroll={({ currentTarget: pane }) => {
        const below = pane.scrollHeight - pane.scrollTop - pane.clientHeight;
        atEnd.current = below < NEAR_END_PX;
      }}
    >
      {text.replace(TERMINAL_CODES, '')}
    </pre>
  );
}
