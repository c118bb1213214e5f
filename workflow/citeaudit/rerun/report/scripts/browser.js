// A view is its address: #SECTION?filter=value&open=ID. Every change goes through it, so Back and a sent link work.
const CASES_AT_ONCE = 20;
const browsers = new Map();

function address() {
  const [id, query] = location.hash.slice(1).split("?");
  return [decodeURIComponent(id), new URLSearchParams(query)];
}

function startBrowser(section) {
  const cases = JSON.parse(section.querySelector("script").textContent);
  if (!cases.length) return;
  const study = { guided, search }[section.dataset.study];
  const options = study.options(cases);
  const [form, tally, overall] = [element("form", "filters"), element("p", "tally"), note()];
  const [list, more] = [element("div", ""), element("button", "", "Show more")];
  let [opened, shown] = [new Set(), null];
  for (const [name, values] of Object.entries(options)) {
    const select = Object.assign(element("select", "", ...values.map((value) => new Option(plain(value), value))), { name });
    form.append(element("label", "", `${plain(name)} `, select));
  }
  form.append(element("label", "", "search ", Object.assign(element("input", ""), { name: "search", type: "search" })));

  function record(how) {
    const query = new URLSearchParams([...new FormData(form), ...[...opened].map((id) => ["open", id])]);
    history[how](null, "", `#${section.id}?${query}`);
    shown = null;
  }

  function caseOf(question, filters) {
    const summary = element("summary", "", question.question, " ", element("span", "note", `(${study.summary(question, filters)})`));
    const details = element("details", "case", summary);
    const own = new URLSearchParams({ ...filters, search: question.id, open: question.id });
    const link = Object.assign(element("a", "", "A link to this question"), { href: `#${section.id}?${own}` });
    const fill = () => details.children.length === 1 && details.append(...study.body(question, filters), note(link));
    details.open = opened.has(question.id);
    if (details.open) fill();
    summary.addEventListener("click", () => {
      fill();
      opened[details.open ? "delete" : "add"](question.id);
      record("replaceState");
    });
    return details;
  }

  function show() {
    const filters = Object.fromEntries(new FormData(form));
    const wanted = folded(filters.search.trim());
    const holds = (question) => [question.id, question.question, ...study.texts(question, filters)].some((text) => folded(text ?? "").includes(wanted));
    const among = study.among(cases, filters);
    const left = study.select(among, filters).filter(holds);
    tally.textContent = `${left.length} of ${among.length} questions`;
    overall.textContent = study.overall(cases, filters);
    list.replaceChildren();
    more.onclick = () => {
      const count = Math.max(CASES_AT_ONCE, 1 + left.findLastIndex((question) => opened.has(question.id)));
      list.append(...left.splice(0, count).map((question) => caseOf(question, filters)));
      more.hidden = !left.length;
    };
    more.onclick();
  }

  function follow(query) {
    if (shown === String(query)) return;
    for (const [name, values] of Object.entries(options)) {
      const [select, value] = [form.elements[name], query.get(name)];
      // An outcome that no reply had is not on offer until a number asks for it.
      if (name === "outcome" && value && !values.includes(value)) values.push(value), select.append(new Option(plain(value), value));
      select.value = values.includes(value) ? value : values[0];
    }
    form.elements.search.value = query.get("search") ?? "";
    [opened, shown] = [new Set(query.getAll("open")), String(query)];
    show();
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    // A search is one step of the history, however many keys it takes.
    record(target.name === "search" && address()[1].get("search") ? "replaceState" : "pushState");
    show();
  });
  section.append(form, tally, overall, list, more);
  browsers.set(section, follow);
}

function followAddress() {
  const [id, query] = address();
  const target = document.getElementById(id);
  for (const [section, follow] of browsers) follow(section === target ? query : new URLSearchParams());
  if (!target) return;
  for (let around = target; around; around = around.parentElement) if (around.matches("details")) around.open = true;
  if (target.matches("figure")) target.querySelector("details")?.setAttribute("open", "");
  (target.querySelector(":scope.browser .case[open]") ?? target).scrollIntoView();
}

document.querySelectorAll(".browser").forEach(startBrowser);
// A link to the present address fires no event, though the reader may have folded what it leads to.
addEventListener("click", ({ target }) => target.closest("a")?.href === location.href && followAddress());
addEventListener("hashchange", followAddress);
followAddress();
// Where claims are open, only they are printed. Otherwise all is, and no browser prints what is folded.
addEventListener("beforeprint", () => {
  const chosen = document.body.classList.toggle("chosen-claims", document.querySelector(".card[open]") !== null);
  const closed = [...document.querySelectorAll(chosen ? ".card[open] details:not([open])" : "details:not([open], .case)")];
  for (const details of closed) details.open = true;
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
});
