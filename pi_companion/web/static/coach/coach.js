// The coach's entry points: its tab, its share of the Table view, and its fields in the form of a new match.

import { render } from "./home.js";
import { _ } from "../common/words.js";

export { coachingFields as inMatchForm } from "./home.js";
export { atTable } from "./table.js";

export const views = [
  { path: "coach", label: () => _("Coach"), icon: "M2 9l10-5 10 5-10 5zM6 11.5V17c3 2.5 9 2.5 12 0v-5.5M22 9v6", render },
];
