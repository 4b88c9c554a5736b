import type { ObjectCondition } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { clipped, listOf, optionalTime } from '../../util/untrusted';
import { MAX_MESSAGE_LENGTH, MAX_CONDITIONS, word } from './views';

/** A node's or a pod's conditions, as the API shows them. */
export const conditionsSchema: z.ZodType<ObjectCondition[]> = listOf(
  z
    .object({
      type: word,
      status: word,
      reason: word.optional(),
      message: clipped(MAX_MESSAGE_LENGTH).optional(),
      lastTransitionTime: optionalTime,
    })
    .transform(({ lastTransitionTime, ...rest }) => ({
      ...rest,
      since: lastTransitionTime,
    })),
  MAX_CONDITIONS,
);
