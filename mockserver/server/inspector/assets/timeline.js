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
    return `${counted(events.length, "event")} · first after ${duration(events[0].at)} · last after ${duration(events.at(-1).at)}`;
  }
  if (!status) return "No response was sent.";
  if (!streamed) return "This reply was not streamed.";
  return open ? "No events yet." : "The stream ended before its first event.";
}

/** Rows are added and never drawn again, so one that is open stays open while the stream is live. */
function drawTimeline(panel, first) {
  const [figures, box, more] = [el("p.figures.note"), el("div.box"), el("button.more")];
  let limit = SHOWN_ITEMS;
  let drawn = [];

  function grow(exchange) {
    const { events } = exchange;
    const wanted = events.slice(0, limit);
    wanted.forEach((event, index) => {
      if (event.text === drawn[index]?.text) return; // only the last can change, when its rest arrives
      const row = box.children[index] ?? box.appendChild(el("details.event"));
      row.dataset.kind = event.kind;
      fill(row, eventParts(event, events[index - 1]));
    });
    drawn = wanted;
    box.style.setProperty("--total", events.at(-1)?.at || 1);
    box.hidden = !events.length;
    more.hidden = events.length <= limit;
    setText(figures, figuresOf(exchange));
    setText(more, `Show more (${figure(events.length - limit)} left)`);
    more.onclick = () => {
      limit += SHOWN_ITEMS;
      grow(exchange);
    };
  }

  fill(panel, figures, box, more);
  grow(first);
  return grow;
}
