export interface CodeBlock {
  language: string;
  text: string;
  /** The line of the opening fence. */
  line: number;
}

// A block that is never closed runs to the end, as it does when rendered.
const FENCED =
  /^(?<indent>[ >]*)(?<fence>```+|~~~+) *(?<language>\w*).*\n(?<text>[^]*?)(?:^[ >]*\k<fence> *$|$(?![^]))/gm;

export function codeBlocks(page: string): CodeBlock[] {
  return [...page.matchAll(FENCED)].map(({ groups = {}, index }) => ({
    language: groups.language,
    text: groups.text.replace(new RegExp(`^${groups.indent}`, 'gm'), ''),
    line: page.slice(0, index).split('\n').length,
  }));
}

function prose(page: string): string {
  return page.replace(FENCED, '');
}

/** The targets of a page's links and images, inline or by reference. */
export function linkTargets(page: string): string[] {
  const text = prose(page).replace(/`[^`\n]*`/g, '');
  return [
    ...text.matchAll(/(?:\]\(|^\[[^\]]+\]: *|\b(?:href|src)=")<?([^\s)>"]+)/gm),
  ].map(([, target]) => target);
}

/** The anchors that GitHub gives a page's headings. */
export function anchors(page: string): string[] {
  const slugs = [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .replace(/\]\(.*?\)/g, '')
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter(other => other === slug);
    return earlier.length > 0 ? `${slug}-${earlier.length}` : slug;
  });
}

/** The rows of every table whose first column has this title. Each row is keyed by column title. */
export function tableRows(
  page: string,
  firstTitle: string,
): Array<Record<string, string>> {
  return (prose(page).match(/(^\|.*\n)+/gm) ?? []).flatMap(table => {
    const [titles, , ...rows] = table
      .trim()
      .split('\n')
      .map(row => row.split('|').slice(1, -1))
      .map(cells => cells.map(cell => cell.trim()));
    return titles[0] === firstTitle
      ? rows.map(row =>
          Object.fromEntries(titles.map((title, at) => [title, row[at]])),
        )
      : [];
  });
}

export function codeSpans(text: string): string[] {
  return [...prose(text).matchAll(/`([^`]+)`/g)].map(([, code]) => code);
}
