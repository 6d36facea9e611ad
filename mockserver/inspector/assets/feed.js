// Keeping a copy of one mount's journal up to date.

const PAGE_ENTRIES = 500;
const REFRESHED_AT_ONCE = 8;

/** Undefined when the thing is gone. */
async function getJson(path) {
  const token = new URLSearchParams(location.search).get("token");
  const response = await fetch(path, { headers: token ? { authorization: `Bearer ${token}` } : {} });
  if (response.status === 404) return undefined;
  if (!response.ok) throw new Error(`status ${response.status}`);
  return parseJson(await response.text());
}

class Feed {
  entries = [];
  unused = [];
  dropped = 0;
  #cursor = 0;
  #counted = 0;

  constructor(mount) {
    this.mount = mount;
    this.path = `scripts/${encodeURIComponent(mount.id)}/journal`;
  }

  /** True when the server that this copies has been restarted, and numbers its entries afresh. */
  async isStale(wasOffline) {
    const last = this.entries.at(-1);
    if (!last || (!wasOffline && this.mount.requests >= this.#counted)) return false;
    return (await getJson(`${this.path}/${last.number}`))?.time !== last.time;
  }

  /** Whether there may be more to fetch at once. The entry on view is kept even if the server drops it. */
  async advance(selected) {
    this.#counted = this.mount.requests;
    const page = await getJson(`${this.path}?since=${this.#cursor}&limit=${PAGE_ENTRIES}`);
    if (!page) return false;
    this.#cursor = page.next;
    this.dropped = page.dropped;
    this.unused = page.unused_replies;
    // Letting go of what the server let go bounds the page's memory too.
    const kept = ({ number }) => number > page.dropped || number === selected;
    this.entries = [...this.entries, ...page.entries].filter(kept);
    return page.entries.length === PAGE_ENTRIES;
  }

  /** Fetches again a few of the replies that were still being sent, the one on view first. */
  async refreshOpen(selected) {
    const open = this.entries.filter((entry) => !entry.ending);
    open.sort((a, b) => (b.number === selected) - (a.number === selected) || (a.asked ?? 0) - (b.asked ?? 0));
    const refresh = async (entry) => {
      const fresh = await getJson(`${this.path}/${entry.number}`);
      entry.asked = performance.now();
      if (fresh && (fresh.ending || fresh.response_text !== entry.response_text)) {
        this.entries[this.entries.indexOf(entry)] = { ...fresh, asked: entry.asked };
      }
    };
    await Promise.all(open.slice(0, REFRESHED_AT_ONCE).map(refresh));
  }
}
