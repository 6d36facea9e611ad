// A stream's events, each with a bar for the wait before it.

function eventParts(event, previous) {
  const bar = el("i");
  bar.style.setProperty("--from", previous?.at ?? 0);
  bar.style.setProperty("--to", event.at);
  const line = el("summary", el("time", duration(event.at)), el("span.track", bar), el("span.clip", event.says.slice(0, 300)));
  return [line, longText("pre", event.text.trimEnd())];
}

function figuresOf({ events, streamed, status, open }) {
  if (events.length) {
    return `${plural(events.length, "event")} · first after ${duration(events[0].at)} · last after ${duration(events.at(-1).at)}`;
  }
  if (!status) return "No response was sent.";
  if (!streamed) return "This reply was not streamed.";
  return open ? "No events yet." : "The stream ended before its first event.";
}

/** A row is drawn once, so one that is open stays open while the stream is live. */
function drawTimeline(panel, first) {
  const [figures, box, more] = [el("p.figures.note"), el("div.box"), el("button.more")];
  const rows = new Map(); // by the index of its event
  let leading = FIRST_ITEMS;

  function rowFor(events, index) {
    const event = events[index];
    if (!rows.has(index)) rows.set(index, { node: el("details.event") });
    const row = rows.get(index);
    // Only the last event can change, when its rest arrives.
    if (row.text !== event.text) fill(row.node, eventParts(event, events[index - 1])).dataset.kind = event.kind;
    row.text = event.text;
    return row.node;
  }

  function grow(exchange) {
    const { events } = exchange;
    const isShown = (index) => index < leading || index >= events.length - LAST_ITEMS || rows.get(index)?.node.open;
    const nodes = [...events.keys()].filter(isShown).map((index) => rowFor(events, index));
    const leftOut = events.length - nodes.length;
    if (leftOut) nodes.splice(leading, 0, more);
    else more.remove();
    for (const [index, { node }] of rows) {
      if (isShown(index)) continue;
      node.remove();
      rows.delete(index);
    }
    nodes.forEach((node, place) => box.children[place] === node || box.insertBefore(node, box.children[place] ?? null));
    box.style.setProperty("--total", events.at(-1)?.at || 1);
    box.hidden = !events.length;
    setText(figures, figuresOf(exchange));
    setText(more, gapWords(leftOut));
    more.onclick = () => {
      leading += MORE_ITEMS;
      grow(exchange);
    };
  }

  fill(panel, figures, box);
  grow(first);
  return grow;
}
