// Some browsers read the URL only after the click has returned.
const REVOKE_AFTER_MS = 10_000;

/** Has the browser download `text` as a file. */
export function saveFile(name: string, text: string): void {
  // A browser may add an extension to the name of a file whose type it knows.
  const url = URL.createObjectURL(
    new Blob([text], { type: 'application/octet-stream' }),
  );
  const link = document.createElement('a');
  link.href = url;
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(url), REVOKE_AFTER_MS);
}
