/** The selector after an emoji only colours it, and hides nothing. */
const INVISIBLE = /(?!(?<=\p{Emoji_Presentation}|\p{Extended_Pictographic})\ufe0f)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{DI}]/gu;

function spell(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  return `⟨U+${code.toString(16).toUpperCase().padStart(4, "0")}⟩`;
}

/** Spells out each character that takes no room or reorders its neighbours, so that text reads as it is stored. */
export function visibleName(name: string): string {
  return name.replace(INVISIBLE, spell);
}

export function visibleLines(text: string): string {
  return text.replace(INVISIBLE, (character) =>
    character === "\n" || character === "\t" ? character : spell(character),
  );
}

/** A carriage return at the end of a line shows only where line endings differ, since only then is it news. */
export function visiblePatch(patch: string): string {
  const isMixed = /(?:^|\n)[-+ ][^\n]*(?<!\r)\n(?!\\)/.test(patch);
  return visibleLines(patch.replaceAll("\r\n", isMixed ? "␍\n" : "\n"));
}
