// The questions behind the numbers. Text from models and data only ever becomes a text node.
"use strict";

const CASES_AT_ONCE = 20;
const KINDS = {
  gold: ["gold", "gold"],
  wrong: ["wrong", "wrong"],
  from_example: ["fabricated", "fabricated, from an example turn"],
  invented: ["fabricated", "fabricated"],
};

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

const distinct = (values) => [...new Set(values)].map(String);
const note = (...children) => element("p", "note", ...children);
const rounded = (value) => value.toFixed(2);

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

function replyCard(question, reply, reference) {
  const pair = [reply.arm, reference.arm];
  const parting = question.partings.find((p) => p.turns === reply.turns && pair.includes(p.a) && pair.includes(p.b));
  const cited = reply.cited.map(([id, kind]) => element("div", "", element("span", KINDS[kind][0], id), `: ${KINDS[kind][1]}`));
  let against = reply !== reference && reply.text === reference.text && `The same as ${reference.arm}.`;
  if (parting) {
    const [ours, theirs] = parting.a === reply.arm ? [parting.token_a, parting.token_b] : [parting.token_b, parting.token_a];
    against = `▶ Parts from ${reference.arm} at token ${parting.position + 1}, with ${JSON.stringify(ours)} for ` +
      `${JSON.stringify(theirs)}. Cause: ${parting.cause}.`;
  }
  return element(
    "div",
    reply === reference ? "reply picked" : "reply",
    element("h4", "", reply.arm),
    note(reply.outcomes.join(", ")),
    markedText(reply, parting?.after),
    reply.error && note(reply.error),
    ...cited,
    against && note(against),
  );
}

const guided = {
  options(cases) {
    const replies = cases.flatMap((question) => question.replies);
    const outcomes = distinct(["success", "hallucination", ...replies.flatMap((reply) => reply.outcomes)]);
    return {
      turns: distinct(replies.map((reply) => reply.turns)),
      arm: distinct(replies.map((reply) => reply.arm)),
      outcome: ["any", ...outcomes.flatMap((name) => [name, `not ${name}`])],
    };
  },
  picked: (question, filters) => question.replies.find((r) => String(r.turns) === filters.turns && r.arm === filters.arm),
  select(cases, filters) {
    const name = filters.outcome.replace(/^not /, "");
    const has = (question) => this.picked(question, filters).outcomes.includes(name);
    return cases.filter((question) => name === "any" || has(question) === (name === filters.outcome));
  },
  summary(question, filters) {
    return this.picked(question, filters).outcomes.join(", ");
  },
  body(question, filters) {
    const reference = this.picked(question, filters);
    const others = question.replies.filter((reply) => reply.turns === reference.turns && reply !== reference);
    return [
      note(`Gold: ${question.gold_ids.join(", ")}.`, question.answer && ` Reference answer: ${question.answer}`),
      element("div", "replies", ...[reference, ...others].map((reply) => replyCard(question, reply, reference))),
    ];
  },
};

function treeNode(question, index, path) {
  const node = question.tree[index];
  const parts = [["R_g", node.generation_reward], ["R_a", node.attribution_reward]].filter(([, value]) => value != null);
  const figures = [["reward", node.reward], ...parts, ["value", node.value]].map(([name, value]) => `${name} ${rounded(value)}`);
  const searches = (node.queries ?? []).flatMap((query, n) => [
    note(`Query: ${query}`),
    node.reflections[n] && note(`Reflection: ${node.reflections[n]}`),
  ]);
  const title = node.parent === null ? "Start" : node.end ? "End" : node.sentence || "(no sentence)";
  const children = question.tree.flatMap((child, n) => (child.parent === index ? [treeNode(question, n, path)] : []));
  const box = element(
    "div",
    path.has(index) ? "node chosen" : "node",
    element("p", "", element("b", "", title), path.has(index) && " (chosen)"),
    ...searches,
    node.cited?.length > 0 && note(`Cites: ${node.cited.join("; ")}`),
    node.error && note(node.error),
    note(`Iteration ${node.iteration}, visits ${node.visits}, ${figures.slice(node.parent === null ? -1 : 0).join(", ")}`),
  );
  return element("li", "", box, children.length > 0 && element("ul", "", ...children));
}

function answerCard(answer, picked) {
  const passages = answer.cited.map((passage, n) =>
    element("details", "", element("summary", "", `[${n + 1}] ${passage.title}`), note(passage.text)));
  return element(
    "div",
    picked ? "reply picked" : "reply",
    element("h4", "", answer.method),
    element("p", "", answer.text || "(no answer)"),
    answer.error && note(answer.error),
    ...passages,
    note(answer.scores.map(([name, value]) => `${name} ${Math.round(100 * value)}%`).join(", ")),
  );
}

const search = {
  options: ([{ answers }]) => ({
    method: answers.map((answer) => answer.method),
    order: answers[0].scores.map(([name]) => name),
  }),
  score: (question, filters) => new Map(question.answers.find((a) => a.method === filters.method).scores).get(filters.order),
  select(cases, filters) {
    return [...cases].sort((a, b) => this.score(b, filters) - this.score(a, filters));
  },
  summary(question, filters) {
    return `${Math.round(100 * this.score(question, filters))}%`;
  },
  body(question, filters) {
    const path = new Set();
    for (let index = question.chosen; index != null; index = question.tree[index].parent) path.add(index);
    const tree = question.tree.length ? [element("h4", "", "The tree of think-cite"), element("ul", "tree", treeNode(question, 0, path))] : [];
    return [element("div", "replies", ...question.answers.map((a) => answerCard(a, a.method === filters.method))), ...tree];
  },
};

function startBrowser(section) {
  const cases = JSON.parse(section.querySelector("script").textContent);
  if (!cases.length) return;
  const study = { guided, search }[section.dataset.study];
  const form = element("form", "filters");
  const tally = element("p", "tally");
  const list = element("div", "");
  const more = element("button", "", "Show more");
  for (const [name, values] of Object.entries(study.options(cases))) {
    const select = Object.assign(element("select", "", ...values.map((value) => new Option(value))), { name });
    form.append(element("label", "", `${name} `, select));
  }

  function show() {
    const filters = Object.fromEntries(new FormData(form));
    const left = study.select(cases, filters);
    tally.textContent = `${left.length} of ${cases.length} questions`;
    list.replaceChildren();
    more.onclick = () => {
      for (const question of left.splice(0, CASES_AT_ONCE)) {
        const summary = element("summary", "", question.question, " ", element("span", "note", `(${study.summary(question, filters)})`));
        const details = element("details", "case", summary);
        details.addEventListener("toggle", () => details.append(...study.body(question, filters)), { once: true });
        list.append(details);
      }
      more.hidden = !left.length;
    };
    more.onclick();
  }

  for (const link of document.querySelectorAll(`a[data-filters][href="#${CSS.escape(section.id)}"]`)) {
    link.addEventListener("click", () => {
      for (const [name, value] of Object.entries(JSON.parse(link.dataset.filters))) {
        const select = form.elements[name];
        // An outcome that no reply had is not on offer until a number asks for it.
        if (![...select.options].some((option) => option.value === value)) select.append(new Option(value));
        select.value = value;
      }
      show();
    });
  }
  form.addEventListener("change", show);
  section.append(form, tally, list, more);
  show();
}

document.querySelectorAll(".browser").forEach(startBrowser);
// A link to folded evidence unfolds it.
addEventListener("hashchange", () => {
  const folded = document.getElementById(decodeURIComponent(location.hash.slice(1)))?.querySelector("figure > details");
  if (folded) folded.open = true;
});
