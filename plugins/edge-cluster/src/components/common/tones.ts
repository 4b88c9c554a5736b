import type { Phase } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { makeStyles } from '@material-ui/core/styles';

/** The severity of a status or a notice, which decides its colour. */
export type Tone = 'ok' | 'busy' | 'warning' | 'error' | 'neutral';

/** A class for each tone, which sets the text colour. */
export const useToneStyles = makeStyles(({ palette }) => {
  const shade = palette.type === 'dark' ? 'light' : 'dark';
  return {
    ok: { color: palette.success[shade] },
    busy: { color: palette.info[shade] },
    warning: { color: palette.warning[shade] },
    error: { color: palette.error[shade] },
    neutral: { color: palette.text.secondary },
  };
});

const PHASE_TONES: Partial<Record<Phase, Tone>> = {
  Ready: 'ok',
  Provisioning: 'busy',
  Updating: 'busy',
  Degraded: 'warning',
  Unknown: 'warning',
  Failed: 'error',
};

export function phaseTone(phase: Phase): Tone {
  return PHASE_TONES[phase] ?? 'neutral';
}
