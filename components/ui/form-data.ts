/** A field's text, trimmed. Each reader here answers nothing for a field left empty. */
export function textIn(data: FormData, name: string): string | undefined {
  return data.get(name)?.toString().trim() || undefined;
}

export function numberIn(data: FormData, name: string): number | undefined {
  const text = textIn(data, name);
  return text === undefined ? undefined : Number(text);
}

export function linesIn(data: FormData, name: string): string[] | undefined {
  return textIn(data, name)?.split(/\s*\n\s*/);
}
