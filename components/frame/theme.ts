/** The choice lives in a cookie, so the server draws the right theme and nothing flashes. */
export const THEME_COOKIE = "reins-theme";

const YEAR_SECONDS = 365 * 24 * 60 * 60;

const themes = ["system", "light", "dark"] as const;

export type Theme = (typeof themes)[number];

export function toTheme(text: string | undefined): Theme {
  return themes.find((theme) => theme === text) ?? "system";
}

export function currentTheme(): Theme {
  return toTheme(document.documentElement.dataset.theme);
}

export function chooseTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  // biome-ignore lint/suspicious/noDocumentCookie: The Cookie Store API is missing on plain HTTP.
  document.cookie = `${THEME_COOKIE}=${theme}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}
