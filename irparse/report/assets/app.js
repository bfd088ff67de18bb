// The three views (overview, one pass, a search), the pass list, and the links between them.

let index;
const state = { module: 0, step: null, query: "", metric: "", unfolded: new Set(), shown: 0 };

const steps = () => index.timelines[state.module].steps;
const table = (step, kind) => index.tables[step[kind]];
const changes = (step) => sum(step.sizes ?? []);
const linkTo = (module, step) => `#module=${module}${step === undefined ? "" : `&pass=${step}`}`;
const stepName = (step) => (step.when === "before" && !changes(step) ? "before " : "") + step.name.split("::").pop();
const passLink = (at) => html("a", { href: linkTo(state.module, at) }, `#${steps()[at].number} ${stepName(steps()[at])}`);
const choose = (at) => (location.hash = linkTo(state.module, at));
const notice = (kind, title, lines = []) => html("div", { class: `notice ${kind}` }, title, lines.length ? html("pre", {}, lines.join("\n")) : null);

function list(headings, rows) {
  const cells = (tag, row) => html("tr", {}, row.map((cell) => html(tag, {}, cell)));
  return html("table", { class: "list" }, cells("th", headings), rows.map((row) => cells("td", row)));
}

function drawPasses() {
  const filter = byId("filter").value.trim().toLowerCase();
  const all = steps(), items = [];
  const entry = (at) => html("a",
    { class: `pass ${changes(all[at]) ? "" : "quiet"}`, href: linkTo(state.module, at), "data-step": at, "aria-current": at === state.step && "true", title: all[at].name },
    html("span", { class: "number" }, String(all[at].number)),
    html("span", { class: "name", style: `padding-left:${Math.min(all[at].depth, 6) * 10}px` },
      all[at].damaged && html("span", { class: "damage", title: "not read completely" }, "⚠ "), stepName(all[at]),
      all[at].scope && html("span", { class: "soft" }, ` @${all[at].scope}`)),
    sizes(all[at].sizes));
  let quiet = [];
  const flush = () => {
    const own = quiet;
    const unfold = () => (own.forEach((at) => state.unfolded.add(at)), drawPasses());
    if (own.length) items.push(html("button", { class: "fold", type: "button", onclick: unfold }, `… ${count(own.length)} unchanged`));
    quiet = [];
  };
  all.forEach((step, at) => {
    const newLevel = !at || step.level !== all[at - 1].level;
    if (filter) return `${step.name} ${step.scope ?? ""}`.toLowerCase().includes(filter) && items.push(entry(at));
    if (!(newLevel || changes(step) || !step.sizes && step.headline || step.damaged || at === state.step || state.unfolded.has(at))) return quiet.push(at);
    flush();
    items.push(...(newLevel ? [html("div", { class: "level" }, step.level)] : []), entry(at));
  });
  flush();
  byId("passes").replaceChildren(...(items.length ? items : [html("p", { class: "hint" }, "No pass has that name.")]));
  document.querySelector(".pass[aria-current]")?.scrollIntoView({ block: "nearest" });
}

function overview() {
  const all = steps();
  const names = [...new Set(all.flatMap((step) => Object.entries(table(step, "metrics")).filter(([, value]) => value).map(([name]) => name)))];
  const metric = names.includes(state.metric) ? state.metric : "";
  const series = metric
    ? [{ name: metric, colour: PALETTE[3], values: all.map((step) => (metric in table(step, "metrics") ? table(step, "metrics")[metric] : 0)) }]
    : index.categories
      .map((name, at) => ({ name, colour: PALETTE[at % PALETTE.length], values: all.map((step) => table(step, "categories")[name] ?? 0) }))
      .filter(({ values }) => values.some(Boolean));
  const picker = html("select", { id: "metric", "aria-label": "Metric", onchange: (event) => ((state.metric = event.target.value), show()) },
    html("option", { value: "" }, "operations by category"), names.map((name) => html("option", { selected: name === metric && "" }, name)));
  const changing = all.map((_, at) => at).filter((at) => changes(all[at]));
  const most = changing.toSorted((a, b) => changes(all[b]) - changes(all[a])).slice(0, 10);
  const levels = all.map((step) => step.level).filter((level, at, own) => level !== own[at - 1]);
  const damaged = all.filter((step) => step.damaged).length;
  return [
    html("h1", {}, index.timelines[state.module].name),
    html("p", { class: "soft" }, `${plural(all.length, "snapshot")}, ${count(changing.length)} with changes · ${levels.join(" → ")}`),
    damaged ? notice("failed", `${plural(damaged, "snapshot")} not read completely (⚠): counts there may be too low.`) : null,
    html("h2", {}, "Across the passes", picker),
    chart(all, series, choose),
    html("h2", {}, "The passes that changed most"),
    most.length ? list(["pass", "changes", "what happened"], most.map((at) => [passLink(at), sizes(all[at].sizes), all[at].headline ?? ""])) : "None changed anything.",
  ];
}

function metricChanges(at) {
  if (!at || index.timelines[state.module].between) return null;
  const [before, after] = [at - 1, at].map((own) => table(steps()[own], "metrics"));
  const known = (figures, name) => (name in figures ? figures[name] : 0);
  const names = Object.keys({ ...before, ...after }).filter((name) => name !== "seconds" && known(before, name) !== known(after, name));
  const chips = names.map((name) => html("span", {}, `${name} ${count(known(before, name))} → ${count(known(after, name))}`));
  return html("div", { class: "deltas" }, chips, after.seconds ? html("span", {}, `took ${(after.seconds * 1000).toFixed(2)} ms`) : null);
}

async function onePass(at) {
  const step = steps()[at];
  const bullets = (lines) => html("ul", { class: "summary" }, lines.map((line) => html("li", {}, line)));
  const parts = [
    html("h1", {}, `#${step.number} ${stepName(step)}`, sizes(step.sizes)),
    html("div", { class: "soft" }, [step.level, step.scope && `on ${step.scope}`, step.undoes && `undoes ${step.undoes}`].filter(Boolean).join(" · ")),
    step.damaged ? notice("failed", "This snapshot, or the one before it, was not read completely.", step.diagnostics) : null,
    bullets(step.summary ?? [step.sizes ? "No structural change." : "The dump holds nothing to compare this with."]),
    step.group ? [html("h2", {}, "The passes inside it, together"), bullets(step.group)] : null,
    metricChanges(at),
  ];
  const leftOut = notice("", "This IR is left out, to keep the report small. `irparse diff` and `irparse show` print it.");
  if (!step.detail) return [...parts, html("h2", {}, "The IR"), step.document && !step.summary ? await wholeText(step.document) : leftOut];
  const detail = await stored(step.detail);
  const { element, reveal } = await sideBySide(detail);
  const legend = html("span", { class: "legend" }, Object.entries(MARKS).map(([mark, kind]) => html("span", { class: kind }, `${mark} ${kind}`)));
  const whole = html("button", { type: "button", onclick: async () => whole.replaceWith(await wholeText(detail.new)) }, "Show the whole IR after this pass");
  const picture = html("div", {}, html("h2", {}, "The changed part of the graph"), drawing(detail, reveal));
  const jump = html("button", { type: "button", onclick: () => picture.scrollIntoView() }, "Go to the graph");
  return [...parts, html("h2", {}, "Before and after", legend, jump), element, picture, html("p", {}, whole)];
}

function search(query) {
  const all = steps();
  const known = [...new Set(all.flatMap((step) => Object.keys(table(step, "counts"))))].sort();
  const pieces = query.toLowerCase().split("*").filter(Boolean);
  const names = known.includes(query) ? [query] : known.filter((name) => pieces.every((piece) => name.toLowerCase().includes(piece)));
  if (!names.length) return [html("h1", {}, query), html("p", {}, "No operation of this module has such a name.")];
  const total = (counts) => sum(names.map((name) => counts?.[name] ?? 0));
  const groups = names.length > 8 ? [[plural(names.length, "operation name"), names]] : names.map((name) => [name, [name]]);
  const series = groups.map(([name, own], at) => (
    { name, colour: PALETTE[(at + 3) % PALETTE.length], values: all.map((step) => sum(own.map((one) => table(step, "counts")[one] ?? 0))) }));
  const rows = all.flatMap((step, at) => {
    const now = total(table(step, "counts")), earlier = at ? total(table(all[at - 1], "counts")) : 0;
    const moves = step.sizes ? [total(step.added), total(step.removed)] : [Math.max(now - earlier, 0), Math.max(earlier - now, 0)];
    return sum(moves) ? [[passLink(at), sizes(moves), count(now), at ? "" : "in the first snapshot"]] : [];
  });
  return [html("h1", {}, query), chart(all, series, choose), html("h2", {}, "Who added or removed it"), list(["pass", "added, removed", "left after it", ""], rows)];
}

async function show() {
  const turn = ++state.shown;
  hideTip();
  drawPasses();
  const parts = state.query ? search(state.query) : state.step === null ? overview() : await onePass(state.step);
  if (turn !== state.shown) return;
  byId("view").replaceChildren(html("div", {}, parts));
  byId("view").dataset.shown = location.hash;
  document.querySelector("main").scrollTop = 0;
}

function follow() {
  const link = new URLSearchParams(location.hash.slice(1));
  const module = Number(link.get("module")) in index.timelines ? Number(link.get("module")) : 0;
  if (module !== state.module || !state.shown) {
    state.module = module;
    state.unfolded.clear();
    const names = new Set(steps().flatMap((step) => Object.keys(table(step, "counts"))));
    byId("names").replaceChildren(...[...names].sort().map((name) => html("option", { value: name })));
  }
  state.step = link.has("pass") && Number(link.get("pass")) in steps() ? Number(link.get("pass")) : null;
  state.query = link.get("op") ?? "";
  byId("module").value = module;
  byId("home").href = linkTo(module);
  if (byId("search").value.trim() !== state.query) byId("search").value = state.query;
  show();
}

function onKey(event) {
  if (event.key === "Escape") return event.target.blur();
  if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/") byId("search").focus();
  else if (event.key === "j" || event.key === "k") {
    const listed = [...document.querySelectorAll(".pass")].map((link) => Number(link.dataset.step));
    const next = event.key === "j" ? listed.find((at) => at > (state.step ?? -1)) : listed.findLast((at) => at < (state.step ?? Infinity));
    if (next !== undefined) choose((state.step = next));
  } else return;
  event.preventDefault();
}

async function start() {
  index = await openBlob(0);
  byId("title").textContent = index.title;
  const options = (nested) => index.timelines.flatMap((timeline, at) =>
    timeline.nested === nested ? [html("option", { value: at }, `${clip(timeline.name, 70)} (${timeline.steps.length})`)] : []);
  fill(byId("module"), { onchange: (event) => (location.hash = linkTo(event.target.value)) },
    [options(false), options(true).length ? html("optgroup", { label: "Nested compilations" }, options(true)) : null]);
  fill(byId("banner"), {}, index.banner.map(({ kind, title, lines, go }) =>
    notice(kind, go ? html("a", { href: linkTo(...go) }, html("b", {}, title)) : html("b", {}, title), lines)));
  fill(byId("notes"), {}, index.notes.map((note) => html("p", { class: "hint" }, note)));
  byId("filter").addEventListener("input", drawPasses);
  byId("search").addEventListener("input", ({ target }) => {
    const link = linkTo(state.module) + (target.value.trim() ? `&op=${encodeURIComponent(target.value.trim())}` : "");
    if (state.query) location.replace(link);
    else location.hash = link;
  });
  byId("theme").addEventListener("click", () => {
    const dark = (document.documentElement.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light")) === "dark";
    document.documentElement.dataset.theme = dark ? "light" : "dark";
  });
  addEventListener("keydown", onKey);
  addEventListener("hashchange", follow);
  const longest = index.timelines.reduce((best, own, at, all) => (!own.nested && own.steps.length > all[best].steps.length ? at : best), 0);
  if (!location.hash) history.replaceState(null, "", linkTo(...(index.start ?? [longest])));
  follow();
}

start();
