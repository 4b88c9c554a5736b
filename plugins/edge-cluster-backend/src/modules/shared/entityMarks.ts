/** Distinguishes an entity from that of an earlier cluster of the same name. */
export const ID_ANNOTATION = 'edgecluster.dev/id';

/** Records an entity's host, so that the entity is kept while that host cannot be listed. */
export const HOST_ANNOTATION = 'edgecluster.dev/host';
