export interface LogLimits {
  characters: number;
  lines: number;
}

export interface LogText {
  text: string;
  /** Earlier text was dropped. */
  cut: boolean;
}

/** The end of a log that arrives in pieces, in bounded memory. */
export class LogTail {
  #text = '';
  #cut = false;

  constructor(private readonly limits: LogLimits) {}

  append(piece: string): void {
    this.#text += piece;
    // Trimming copies the text, so it runs only when the text is twice its limit.
    if (this.#text.length > 2 * this.limits.characters) {
      this.#trim();
    }
  }

  read(): LogText {
    this.#trim();
    return { text: this.#text, cut: this.#cut };
  }

  /** Keeps whole lines, unless the last line alone is too long. */
  #trim(): void {
    const text = this.#text;
    const earliest = Math.max(0, text.length - this.limits.characters);
    let start = text.length;
    for (let kept = 0; kept < this.limits.lines && start > 0; kept++) {
      const lineStart = start < 2 ? 0 : text.lastIndexOf('\n', start - 2) + 1;
      if (lineStart < earliest) {
        start = kept === 0 ? earliest : start;
        break;
      }
      start = lineStart;
    }
    this.#text = text.slice(start);
    this.#cut ||= start > 0;
  }
}
