// The scaffolder's form shows the very lists that validators gave it until the next submit,
// and has no way to withdraw an error. Emptying those lists removes the errors once the user edits.
const shown: string[][] = [];

/** Makes a validator's list of errors, which lasts until the user next edits one of this plugin's fields. */
export function shownErrors(...messages: string[]): string[] {
  shown.push(messages);
  return messages;
}

export function clearShownErrors(): void {
  shown.splice(0).forEach(messages => messages.splice(0));
}
