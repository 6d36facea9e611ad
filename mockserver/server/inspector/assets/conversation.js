// A request and its reply as a conversation.

const holdsMark = (turn) => turn.marked || turn.calls.some((call) => call.marked);
const markOf = ({ marked }) => (marked ? ".marked" : "");

function chipView(parameter) {
  const label = [el("span.quiet", `${parameter.name} `), parameter.brief];
  if (!parameter.whole) return el(`span.chip${markOf(parameter)}`, label);
  return el(`details.chip${markOf(parameter)}`, el("summary", label), longText("pre", parameter.whole));
}

/** An image, a sound or a file is named and never loaded. */
function contentViews({ text, attachments }) {
  const chips = longList(attachments, (type) => el("span.chip", type.slice(0, 64)));
  return [text && longText("div.text", text), chips.length && el("div.chips", chips)].filter(Boolean);
}

function callView(call) {
  const result = call.result && contentViews(call.result);
  return el(
    `div.call${markOf(call)}`,
    el("header", el("code.name", call.name), longText("pre", call.arguments), el("code.id.quiet.clip", call.id)),
    call.flaws.map((flaw) => el("div.flaw", flaw)),
    result && el("div.outcome", el("div", result.length ? result : el("span.quiet", "empty"))),
  );
}

function turnView(turn) {
  const role = turn.role.slice(0, 40) || "no role";
  const said = [
    turn.reasoning && longText("div.text.note", `Reasoning: ${turn.reasoning}`),
    ...contentViews(turn),
    turn.refusal && longText("div.text.flaw", `Refusal: ${turn.refusal}`),
    ...longList(turn.calls, callView),
    turn.items.length && el("details.chip", el("summary", plural(turn.items.length, "output item")), longText("pre", turn.items.join("\n"))),
  ].filter(Boolean);
  const origin = turn.earlier && `from #${turn.earlier}`;
  return el(
    turn.earlier ? "article.turn.earlier" : "article.turn",
    { "data-role": role },
    el("div.role", { title: turn.path }, role.replaceAll("_", " "), el("small", origin || turn.name?.slice(0, 64))),
    el(
      `div.box${markOf(turn)}`,
      said.length ? said : el("span.quiet", "empty"),
      turn.flaw && longText("div.flaw", turn.flaw),
      turn.note && el("div.note", turn.note),
    ),
  );
}

const bareTurn = (role, text) => el("article.turn", { "data-role": role }, el("div.role", role), longText("pre.box", text));

function replyViews({ replies, outcome, response }) {
  if (replies.length || outcome !== "answered" || !response.body) return longList(replies, turnView);
  return bareTurn("reply", response.indented ?? response.body);
}

function drawConversation(panel, exchange) {
  const { parameters, turns, request } = exchange;
  const replies = el("div.replies", replyViews(exchange));
  fill(
    panel,
    el("div.chips", longList(parameters, chipView)),
    !parameters.length && !turns.length && request.body && bareTurn("body", request.body),
    longList(turns, turnView, turns.findIndex(holdsMark)),
    replies,
  );
  return (grown) => fill(replies, replyViews(grown));
}
