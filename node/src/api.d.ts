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
  /** Whether the mock's problems, such as a rejected request or a reply never given, fail the test. On by default. */
  strict: boolean;
  /** Lets a test leave replies unused, or send nothing. */
  allowUnused: boolean;
  /** Fails the test where it would get a warning. */
  failOnWarnings: boolean;
}

export interface Options extends Partial<Checks> {
  /** Loaded afresh for each test. */
  script?: Source;
  /** `true` gives each test its own cassette, in `cassettes/` beside its file. A path is one that they share. */
  cassette?: boolean | string | URL;
  /** How to record the cassette. Without this or the variable CHAT_MOCK_RECORD, it is only replayed. */
  recordMode?: "none" | "once" | "new_episodes" | "update" | "rewrite" | "all";
  /** The base URL to record from, for a client that names no host. */
  upstream?: string;
  matching?: Matching;
  /** Hosts whose requests are not sent to the mock, each with or without a port. */
  leaveAlone?: readonly string[];
}

/** One exchange in the journal. */
export interface Entry {
  number: number;
  time: number;
  method: string;
  path: string;
  /** The URL that the app named, or null if it named the mock. */
  url: string | null;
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
  /** The mount's URL, for a client that neither uses `fetch` nor reads the environment. */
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
