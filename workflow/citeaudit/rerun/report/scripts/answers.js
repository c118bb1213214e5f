// Study 2: each method's answer to a question, and the tree of the one that is picked.
function treeNode(answer, index, path) {
  const node = answer.tree[index];
  const parts = [["R_g", node.generation_reward], ["R_a", node.attribution_reward]].filter(([, value]) => value != null);
  const figures = [["reward", node.reward], ...parts, ["value", node.value]].map(([name, value]) => `${name} ${rounded(value)}`);
  const searches = (node.queries ?? []).flatMap((query, n) => [
    note(`Query: ${query}`),
    node.reflections[n] && note(`Reflection: ${node.reflections[n]}`),
  ]);
  const title = node.parent === null ? "Start" : node.end ? "End" : node.sentence || "(no sentence)";
  const children = answer.tree.flatMap((child, n) => (child.parent === index ? [treeNode(answer, n, path)] : []));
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
    element("details", "", element("summary", "", `[${n + 1}] ${passage.title}`, passage.gold && " ", passage.gold && element("span", "gold", "holds a gold answer")), note(passage.text)));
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

const LEGEND = "A box is a sentence that was tried, with the sentences that may follow it indented below. The shaded " +
  "path is the answer. Its reward is R_g, for wording, plus R_a, for citations; its value is the mean reward " +
  "over its visits, which include all that grew from it.";

function treeOf(answer) {
  if (!answer.tree.length) return [];
  const path = new Set();
  for (let index = answer.chosen; index != null; index = answer.tree[index].parent) path.add(index);
  return [element("h4", "", `The tree of ${answer.method}`), note(LEGEND), element("ul", "tree", treeNode(answer, 0, path))];
}

const search = {
  options: ([{ answers }]) => ({
    method: answers.map((answer) => answer.method),
    order: answers[0].scores.map(([name]) => name),
    methods: ["any", "differ in that score"],
  }),
  picked: (question, filters) => question.answers.find((answer) => answer.method === filters.method),
  texts: (question) => question.answers.map((answer) => answer.text),
  score: (answer, filters) => new Map(answer.scores).get(filters.order),
  select(cases, filters) {
    const key = (question) => this.score(this.picked(question, filters), filters);
    const written = (question) => question.answers.filter((answer) => !answer.method.endsWith("-passage"));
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
      element("div", "replies", ...question.answers.map((a) => answerCard(a, a.method === filters.method))),
      ...treeOf(this.picked(question, filters)),
    ];
  },
};
