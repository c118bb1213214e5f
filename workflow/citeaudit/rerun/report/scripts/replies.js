// Study 1: the replies to a question, side by side.
const KINDS = {
  gold: ["gold", "gold"],
  wrong: ["wrong", "wrong"],
  from_example: ["fabricated", "fabricated, from an example turn"],
  invented: ["fabricated", "fabricated"],
};

// Positions count code points, as Python's do.
function markedText(reply, partsAfter) {
  const letters = Array.from(reply.text);
  const bounds = reply.marks.flatMap(([start, end]) => [start, end]);
  const cuts = [...new Set([0, letters.length, partsAfter ?? 0, ...bounds])].sort((a, b) => a - b);
  const pieces = cuts.map((start, n) => {
    const mark = reply.marks.find(([from, to]) => from <= start && start < to);
    const classes = [mark && KINDS[mark[2]][0], start === partsAfter && "parting"].filter(Boolean);
    return element("span", classes.join(" "), letters.slice(start, cuts[n + 1]).join(""));
  });
  return element("p", "text", ...pieces);
}

const visible = (token) => JSON.stringify(token).replaceAll(" ", "␣");

function replyCard(question, reply, reference) {
  const pair = [reply.arm, reference.arm];
  const parting = question.partings.find((p) => p.turns === reply.turns && pair.includes(p.a) && pair.includes(p.b));
  const cited = reply.cited.map(([id, kind]) => element("div", "", element("span", KINDS[kind][0], id), `: ${KINDS[kind][1]}`));
  let against = reply !== reference && reply.text === reference.text && `The same as ${plain(reference.arm)}.`;
  if (parting) {
    const [ours, theirs] = parting.a === reply.arm ? [parting.token_a, parting.token_b] : [parting.token_b, parting.token_a];
    against = `▶ Parts from ${plain(reference.arm)} at token ${parting.position + 1}, with ${visible(ours)} for ` +
      `${visible(theirs)}. Cause: ${parting.cause}` +
      (parting.refused.length ? `; ${parting.refused.map(plain).join(" and ")} refused the other's token.` : ".");
  }
  return element(
    "div",
    reply === reference ? "reply picked" : "reply",
    element("h4", "", plain(reply.arm)),
    note(reply.outcomes.map(plain).join(", ")),
    markedText(reply, parting?.after),
    reply.error && note(reply.error),
    ...cited,
    against && note(against),
  );
}

function passageList(question) {
  if (!question.passages) return note("The passages are not shown, since the data was not at hand when this page was made.");
  const items = question.passages.map(([id, text]) => {
    const name = question.gold_ids.includes(id) ? element("b", "gold", `${id} (gold)`) : element("b", "", id);
    return element("li", "", name, " ", text);
  });
  return element("details", "", element("summary", "", "The passages"), element("ol", "passages", ...items));
}

const wrongIds = (reply) => reply.cited.filter(([, kind]) => kind !== "gold").length;
const fabricatedIds = (reply) => reply.cited.filter(([, kind]) => KINDS[kind][0] === "fabricated").length;
const ORDERS = {
  "as asked": () => 0,
  "lowest answer F1": (reply) => reply.f1 ?? 2,
  "most wrong IDs": (reply) => -wrongIds(reply),
};

const guided = {
  options(cases) {
    const replies = cases.flatMap((question) => question.replies);
    const outcomes = distinct(["success", "hallucination", ...replies.flatMap((reply) => reply.outcomes)]);
    return {
      turns: distinct(replies.map((reply) => reply.turns)),
      arm: distinct(replies.map((reply) => reply.arm)),
      against: ["every arm", ...distinct(replies.map((reply) => reply.arm))],
      among: ["all questions", "replies that cite"],
      outcome: ["any", ...outcomes.flatMap((name) => [name, `not ${name}`])],
      arms: ["any", "differ in outcome", "differ in text"],
      order: Object.keys(ORDERS),
    };
  },
  picked: (question, filters) => question.replies.find((r) => String(r.turns) === filters.turns && r.arm === filters.arm),
  beside(question, { turns, arm, against }) {
    return question.replies.filter((reply) => String(reply.turns) === turns && (against === "every arm" || [arm, against].includes(reply.arm)));
  },
  texts(question, filters) {
    return [question.answer, ...(question.passages ?? []).flat(), ...this.beside(question, filters).map((reply) => reply.text)];
  },
  among(cases, filters) {
    return cases.filter((question) => filters.among === "all questions" || this.picked(question, filters).outcomes.includes("cites"));
  },
  select(cases, filters) {
    const name = filters.outcome.replace(/^not /, "");
    const has = (question) => name === "any" || this.picked(question, filters).outcomes.includes(name) === (name === filters.outcome);
    const compared = (reply) => (filters.arms === "differ in text" ? reply.text : reply.outcomes.join());
    const differ = (question) => filters.arms === "any" || distinct(this.beside(question, filters).map(compared)).length > 1;
    const key = (question) => ORDERS[filters.order](this.picked(question, filters));
    return cases.filter((question) => has(question) && differ(question)).sort((a, b) => key(a) - key(b));
  },
  overall(cases, filters) {
    const replies = cases.map((question) => this.picked(question, filters));
    const scores = replies.map((reply) => reply.f1).filter((f1) => f1 != null);
    const gold = total(cases.map((question) => question.gold_ids.length));
    return `Over all ${cases.length}, this arm cites ${total(replies.map(wrongIds))} wrong IDs, of which ` +
      `${total(replies.map(fabricatedIds))} are fabricated, for ${gold} gold references.` +
      (scores.length ? ` Its mean answer F1 is ${percent(total(scores) / scores.length)}.` : "");
  },
  summary(question, filters) {
    const reply = this.picked(question, filters);
    const f1 = reply.f1 == null ? [] : [`answer F1 ${percent(reply.f1)}`];
    return [...reply.outcomes.map(plain), `wrong IDs ${wrongIds(reply)}`, ...f1].join("; ");
  },
  body(question, filters) {
    const reference = this.picked(question, filters);
    const others = this.beside(question, filters).filter((reply) => reply !== reference);
    return [
      note(`Gold: ${question.gold_ids.join(", ")}.`, question.answer && ` Reference answer: ${question.answer}`),
      passageList(question),
      element("div", "replies", ...[reference, ...others].map((reply) => replyCard(question, reply, reference))),
    ];
  },
};
