export const controlsMessages = {} as const;
