// What each phone remembers for itself: `turned`, `numbers` and `speaks`.

export const prefers = (name) => Boolean(localStorage[name]);

export function togglePreference(name) {
  localStorage[name] = prefers(name) ? "" : "yes";
}
