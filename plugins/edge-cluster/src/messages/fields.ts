export const fieldsMessages = {} as const;
