export const backupsMessages = {} as const;
