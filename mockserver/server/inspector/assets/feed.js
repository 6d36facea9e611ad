// Asking the mock, and keeping the rows that fit one filter up to date.

const ASKED_AGAIN = 100; // open replies, in one poll
const KEPT_EXCHANGES = 50;
const KEPT_SIZE = 200_000; // bytes, for each

class Refused extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function ask(path, query = {}) {
  const token = new URLSearchParams(location.search).get("token");
  const response = await fetch(`inspector/${path}?${new URLSearchParams(token ? { ...query, token } : query)}`);
  const body = await response.json();
  if (!response.ok) throw new Refused(response.status, body.error.message);
  return body;
}

const exchangePath = (key) => `exchange/${key.split("/", 2).map(encodeURIComponent).join("/")}`;

// The newest exchanges, fetched ahead. They stay readable when a test run ends and takes the mock with it.
let keptExchanges = new Map();

async function keepNewest({ rows, run }) {
  const newest = rows.slice(-KEPT_EXCHANGES).filter((row) => !row.open && row.size < KEPT_SIZE);
  const fetched = newest.map(async ({ key }) => [`${run} ${key}`, await getExchange({ run, key }).catch(() => null)]);
  keptExchanges = new Map(await Promise.all(fetched));
}

async function getExchange({ run, key }) {
  return keptExchanges.get(`${run} ${key}`) ?? ask(exchangePath(key));
}

class Feed {
  rows = []; // of every mount, oldest first
  mounts = new Map();
  unplayed = { count: 0, lines: [] };
  run; // differs each time that the server starts
  #after = 0;
  #goal;
  #open = [];

  constructor(filter) {
    this.filter = filter;
  }

  /** Whether it has been through every request that was there when it began. */
  get ready() {
    return this.#after >= this.#goal;
  }

  /** Whether there is more to fetch at once. */
  async advance(unplayedOf) {
    const asked = this.#open.slice(0, ASKED_AGAIN);
    const query = { after: this.#after, filter: this.filter, open: asked.join(","), unplayed: unplayedOf };
    const page = await ask("rows", query);
    if (page.run !== (this.run ?? page.run)) return this.#restart(page.run);
    this.run = page.run;
    this.#goal ??= page.newest;
    this.#after = page.after;
    this.#open = [...this.#open.slice(ASKED_AGAIN), ...page.open];
    this.mounts = new Map(page.mounts.map((mount) => [mount.id, mount]));
    this.unplayed = { ...page.unplayed, of: unplayedOf };
    // Letting go of what the server let go bounds the page's memory too.
    const stale = new Set(asked);
    const kept = this.rows.filter((row) => !stale.has(row.key) && row.number > this.mounts.get(row.mount)?.dropped);
    this.rows = [...kept, ...page.rows].sort((a, b) => a.serial - b.serial);
    return page.after < page.newest;
  }

  #restart(run) {
    Object.assign(this, { run, rows: [] });
    [this.#after, this.#goal, this.#open] = [0, undefined, []];
    return true;
  }
}
