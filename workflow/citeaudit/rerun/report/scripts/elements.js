// Text from models and data only ever becomes a text node.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

const distinct = (values) => [...new Set(values)].map(String);
const note = (...children) => element("p", "note", ...children);
const rounded = (value) => value.toFixed(2);

const percent = (value) => `${Math.round(100 * value)}%`;
const plain = (name) => (name.startsWith("not ") ? `not ${plain(name.slice(4))}` : TERMS[name]?.[0] ?? name);
const total = (values) => values.reduce((sum, value) => sum + value, 0);
// For searching: no case, no accents, and Turkish ı as i.
const folded = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("ı", "i");
