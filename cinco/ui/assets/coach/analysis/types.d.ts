// What `serialise_study` in ui/coach/analysis_board.py sends, and what the board's parts share.

/** A round's face-up card, whose kind is "up", or a move. Seat 0 is the reader, and 13 is "6+". */
export interface Step {
  text: string;
  kind: string;
  got: number[];
  seat?: number;
  gave?: number | null;
  slot?: number | null;
  /** The face-up card that a swap took. */
  took?: number;
}

/** A line of the study. Its first `fork` steps are also those of the line `parent`. */
export interface Branch {
  parent: number | null;
  fork: number;
  steps: Step[];
}

export interface Range {
  rival_hands: [number[], number][];
  five: number;
  /** The chance that he holds a 1, a 2, and so on to any card above 5. */
  holds: number[];
}

export interface Action {
  kind: string;
  card?: string | null;
  slot?: number | null;
  grade?: string;
  cost?: number;
}

export interface Hint {
  actions: Action[];
  rollouts: number;
  range: Range;
}

/** One of the reader's decisions, made after `step` steps. */
export interface Decision {
  text: string;
  step: number;
  hint: Hint;
  played: Action | null;
}

export interface Ending {
  ending: string;
  points: number[];
  empties: number;
  shows: number[] | null;
  /** If the line must yet say who was nearer to 5, the words for: I was, he was, and a tie. */
  verdicts: string[];
  score: number[] | null;
  match_is_over: boolean;
}

/** The rules and the score, as a Position has them. */
export interface Settings {
  rules: { call: string };
  house: Record<string, number | boolean>;
  score: number[] | null;
  target: number;
}

export interface Study {
  query: string;
  /** The line as far as `step`, and the whole of it. */
  text: string;
  whole: string;
  /** The text that comes before the first step that can be taken back. */
  opening: string;
  lines: Branch[];
  branch: number;
  step: number;
  awaits: "me" | "rival" | "face_up" | "nothing";
  next: Step[];
  /** Whether the line starts at the deal, and not from a position. */
  dealt: boolean;
  position: { centre: (string | null)[]; last: (string | null)[]; house: object | undefined };
  legal: string[];
  starter: number;
  call: string;
  fields: Settings & { hand: number[] };
  /** On the reader's turn it is the hint's instead. */
  range: Range | null;
  /** His range before his last move. */
  earlier: Range | null;
  decision: Decision | null;
  ending: Ending | null;
}

export type Translate = (key: string, blanks?: object) => string;

export interface Context {
  t: Translate;
  language: string;
  link: Link;
  words: ReturnType<typeof import("cinco/common/cards/words").createWords>;
  dialogs: ReturnType<typeof import("cinco/common/dialogs").createDialogs>;
  announce: (line: string) => void;
}

export type Link = ReturnType<typeof import("cinco/common/connection/link").createLink>["link"];
