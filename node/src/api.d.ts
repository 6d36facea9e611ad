/** A script, as in a YAML file. The mock checks all of it when it is loaded. */
export interface Script {
  rules?: readonly Rule[];
  replies?: readonly Reply[];
  [key: string]: unknown;
}

export interface Rule {
  name?: string;
  when?: Record<string, unknown>;
  reply?: Reply;
  replies?: readonly Reply[];
}

/** Text, or keys such as `tool_calls`, `output`, `error` and `fault`. */
export type Reply = string | Record<string, unknown>;

/** A script, or the file of a script or cassette. A path is taken from the working folder. */
export type Source = Script | string | URL;

/** How requests are matched with a cassette's recordings. */
export interface Matching {
  ignore?: readonly string[];
  mask?: readonly string[];
  normalizeIds?: boolean;
  inOrder?: boolean;
  repeat?: boolean;
  realtime?: boolean;
}

export interface Checks {
  /** Whether a rejected or unmatched request, or a reply never given, fails the test. On by default. */
  strict: boolean;
  /** Lets a test leave replies unused. */
  allowUnused: boolean;
  /** Fails the test where it would get a warning. */
  failOnWarnings: boolean;
}

export interface Options extends Partial<Checks> {
  /** Loaded afresh for each test. */
  script?: Source;
}

/** One exchange in the journal. */
export interface Entry {
  number: number;
  time: number;
  method: string;
  path: string;
  headers: Record<string, string>;
  /** The request's JSON, or null. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests reach into it, as into JSON.parse's result
  body: any;
  status: number;
  outcome: "answered" | "rejected" | "unmatched";
  detail: string | null;
  source: string | null;
  field: string | null;
  warnings: string[];
  response_headers: Record<string, string>;
  response_text: string;
  events: { at: number; text: string }[];
  duration: number | null;
  ending: "complete" | "disconnect" | "client_left" | null;
}

/** The running test's mount. Setting one of its checks holds for that test alone. */
export interface ChatMock extends Checks {
  /** Answers from this script or cassette from now on. Throws if it has a mistake. */
  load(source: Source, matching?: Matching): void;
  /** The URL to give a client that does not read OPENAI_BASE_URL. */
  readonly baseUrl: string;
  /** The journal, oldest first. */
  readonly requests: Entry[];
  /** A line for each rejected or unmatched request. */
  readonly problems: string[];
  /** A line for each reply that no model would have given. */
  readonly warnings: string[];
  readonly unusedReplies: string[];
}

/** Gives each test in this file or `describe` block its own mount, and checks it when the test ends. */
export function useChatMock(options?: Options): ChatMock;
