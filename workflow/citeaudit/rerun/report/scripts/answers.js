// Study 2: each method's answer to a question, and the tree of the one that is picked.
function passageOf(passage, mark) {
  const gold = passage.gold && element("span", "gold", "holds a gold answer");
  return element("details", "", element("summary", "", `${mark} ${passage.title} `, gold), note(passage.text));
}

function treeNode(question, answer, index, path) {
  const node = answer.tree[index];
  const parts = [["R_g", node.generation_reward], ["R_a", node.attribution_reward]].filter(([, value]) => value != null);
  const figures = [["reward", node.reward], ...parts, ["value", node.value]].map(([name, value]) => `${name} ${rounded(value)}`);
  const searches = (node.queries ?? []).flatMap((query, n) => [
    note(`Query: ${query}`),
    node.reflections[n] && note(`Reflection: ${node.reflections[n]}`),
  ]);
  const title = node.parent === null ? "Start" : node.end ? "End" : node.sentence || "(no sentence)";
  const children = answer.tree.flatMap((child, n) => (child.parent === index ? [treeNode(question, answer, n, path)] : []));
  const box = element(
    "div",
    path.has(index) ? "node chosen" : "node",
    element("p", "", element("b", "", title), path.has(index) && " (chosen)"),
    ...searches,
    ...distinct([...(node.cited ?? []), ...(node.retrieved ?? [])]).map(Number).map((n) =>
      passageOf(question.passages[n], node.cited.includes(n) ? "Cites:" : "Retrieved, and not cited:")),
    node.error && note(node.error),
    note(`Iteration ${node.iteration}, visits ${node.visits}, ${figures.slice(node.parent === null ? -1 : 0).join(", ")}`),
  );
  return element("li", "", box, children.length > 0 && element("ul", "", ...children));
}

function answerCard(question, answer, picked) {
  const passages = answer.cited.map((position, n) => passageOf(question.passages[position], `[${n + 1}]`));
  return element(
    "div",
    picked ? "reply picked" : "reply",
    element("h4", "", answer.method),
    element("p", "", answer.text || "(no answer)"),
    answer.error && note(answer.error),
    ...passages,
    note(answer.scores.map(([name, value]) => `${plain(name)} ${percent(value)}`).join("; ")),
  );
}

function legendOf({ tree }) {
  const parts = [["generation_reward", "R_g, for wording"], ["attribution_reward", "R_a, for citations"]];
  const used = parts.filter(([key]) => tree.some((node) => node[key] != null)).map(([, words]) => words);
  return "A box is a sentence that was tried, with the sentences that may follow it indented below. The shaded path is the answer. " +
    `A box's reward is ${used.join(", plus ") || "the share of the gold answers that its path holds"}. ` +
    "Its value is the mean reward over its visits, which include all that grew from it.";
}

function whyChosen({ tree, chosen }) {
  const leaves = tree.filter((node, n) => n !== chosen && !tree.some((child) => child.parent === n) && !node.error);
  const [best, value] = [Math.max(...leaves.map((node) => node.value)), tree[chosen].value];
  const unfinished = best > value ? " A path that is neither ended nor of full length cannot win while another is." : "";
  return `The answer ends on a value of ${rounded(value)}` + (leaves.length ? `, and the best other path on ${rounded(best)}.${unfinished}` : ".");
}

function treeOf(question, answer) {
  if (!answer.tree.length || answer.chosen == null) return [];
  const path = new Set();
  for (let index = answer.chosen; index != null; index = answer.tree[index].parent) path.add(index);
  const branches = new Set(answer.tree.map((node) => node.parent)).size < answer.tree.length;
  const words = branches ? [legendOf(answer), whyChosen(answer)] : ["One sentence was written at each step, so there was nothing to choose."];
  const tree = element("ul", "tree", treeNode(question, answer, 0, path));
  return [element("h4", "", `The tree of ${answer.method}`), ...words.map((text) => note(text)), tree];
}

const search = {
  options: ([{ answers }]) => ({
    method: answers.map((answer) => answer.method),
    against: ["every method", ...answers.map((answer) => answer.method)],
    order: answers[0].scores.map(([name]) => name),
    methods: ["any", "differ in that score"],
  }),
  picked: (question, filters) => question.answers.find((answer) => answer.method === filters.method),
  beside: (question, { method, against }) => question.answers.filter((one) => against === "every method" || [method, against].includes(one.method)),
  texts(question, filters) {
    const [answers, { tree }] = [this.beside(question, filters), this.picked(question, filters)];
    const shown = [...answers.flatMap((answer) => answer.cited), ...tree.flatMap((node) => [...(node.cited ?? []), ...(node.retrieved ?? [])])];
    return [
      ...question.gold,
      ...answers.map((answer) => answer.text),
      ...tree.flatMap((node) => [node.sentence, ...(node.queries ?? []), ...(node.reflections ?? [])]),
      ...shown.flatMap((n) => [question.passages[n].title, question.passages[n].text]),
    ];
  },
  among: (cases) => cases,
  score: (answer, filters) => new Map(answer.scores).get(filters.order),
  select(cases, filters) {
    const key = (question) => this.score(this.picked(question, filters), filters);
    const written = (question) => this.beside(question, filters).filter((answer) => filters.against !== "every method" || !answer.method.endsWith("-passage"));
    const differ = (question) => distinct(written(question).map((answer) => this.score(answer, filters))).length > 1;
    return cases.filter((question) => filters.methods === "any" || differ(question)).sort((a, b) => key(b) - key(a));
  },
  overall: () => "Pick a method that searches to see its tree.",
  summary(question, filters) {
    return percent(this.score(this.picked(question, filters), filters));
  },
  body(question, filters) {
    return [
      note(`Gold answers: ${question.gold.join("; ")}`),
      element("div", "replies", ...this.beside(question, filters).map((a) => answerCard(question, a, a.method === filters.method))),
      ...treeOf(question, this.picked(question, filters)),
    ];
  },
};
