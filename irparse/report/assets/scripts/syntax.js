// Colours one line of IR. The colours are a guess from the text; the values in it are the graph's.

import { html } from "./dom.js";
import { mentionsOn } from "./values.js";

const TOKEN_KINDS = {
  comment: /, metadata=\{(?:[^{}"]|"[^"]*")*\}|\/\*.*?\*\/| loc\(.*\)$|(?:\/\/|# |; ).*/,
  string: /"(?:[^"\\]|\\.)*"?/,
  type: /\b[a-z]+<[^<>]*>|\b(?:[fsuic]|bf)\d+(?:\[[^\]]*\](?:\{[^}]*\})?|\b)|\bpred\[[^\]]*\]|\b(?:index|ptr|float)\b|![\w.]+/,
  literal: /-?\b\d[\w.]*/,
  operator: /[A-Za-z_][\w$-]*(?:(?:\.|::)[A-Za-z_][\w$-]*)+|[A-Za-z_][\w$-]*(?=\()/,
  word: /[%@]?[\w$][\w.$-]*/,
};
const TOKEN_NAMES = Object.keys(TOKEN_KINDS);
const TOKENS = new RegExp(
  Object.values(TOKEN_KINDS)
    .map(({ source }) => `(${source})`)
    .join("|"),
  "g",
);

/** @type {WeakMap<EventTarget, import("./values.js").Value>} The value that an element names. */
export const valueOfElement = new WeakMap();

/** @type {(doc: import("./graph.js").Doc, line: number) => import("./dom.js").Child} */
export const highlighted = (doc, line) => {
  const text = doc.text(line);
  const tokens = [...text.matchAll(TOKENS)].map((match) => ({
    start: match.index,
    end: match.index + match[0].length,
    kind: TOKEN_NAMES[match.slice(1).findIndex(Boolean)],
  }));
  const quotes = tokens.filter(({ kind }) => kind === "comment" || kind === "string");
  const mentions = mentionsOn(doc, line, (at) => quotes.some(({ start, end }) => start <= at && at < end));
  const coloured = tokens.filter(
    ({ start, end, kind }) => kind !== "word" && mentions.every((own) => end <= own.start || own.end <= start),
  );
  const parts = [];
  let done = 0;
  for (const span of [...mentions, ...coloured].sort((a, b) => a.start - b.start)) {
    const own = text.slice(span.start, span.end);
    parts.push(text.slice(done, span.start));
    if ("value" in span) {
      const element = html(
        "span",
        { class: `value${span.defines ? " defines" : ""}`, "data-value": span.value.id },
        own,
      );
      valueOfElement.set(element, span.value);
      parts.push(element);
    } else {
      const folded = own.startsWith(", metadata=");
      parts.push(html("span", { class: span.kind, title: folded && own.slice(2) }, folded ? ", metadata={…}" : own));
    }
    done = span.end;
  }
  return [parts, text.slice(done)];
};
