export const fleetMessages = {} as const;
