// A small minifier, which makes an invented game's source look as it would in a production build.
// It shortens names, respells numbers and removes spaces. `source.js` says what it cannot handle.

const { placeholder, templateLiteral } = require("./source");

const KEPT_NAMES = new Set(
  "const let function return for while if of new null typeof Math Date String Array".split(" "),
);
// A token is a template literal, a string, a number, a word, `++`, `--` or any other single character.
const TOKEN = /`[^`]*`|"[^"]*"|0x[\da-f]+|\d[\d.]*|[\w$]+|\+\+|--|\S/g;
// The letters e, t and n are left out, because they are the parameters of a webpack module.
const NAME_LETTERS = "raoilsucdfhpmgvybxwkjSCENMPTIARDLOF";

/**
 * Return a function that minifies pieces of source, and gives a name the same short form in all of them.
 * With `usesConcat`, template literals become calls of `concat`, as they do in builds for old browsers.
 * With `usesHex`, large numbers are written in hexadecimal.
 */
function makeMinifier({ usesConcat, usesHex }) {
  const shortNames = new Map();

  function shortenName(name) {
    if (!shortNames.has(name)) {
      const index = shortNames.size;
      const letter = NAME_LETTERS[index % NAME_LETTERS.length];
      shortNames.set(name, index < NAME_LETTERS.length ? letter : `e${letter}`);
    }
    return shortNames.get(name);
  }

  /** Write 0.5 as .5, and 86400000 as 864e5. */
  function shortenNumber(token) {
    const value = Number(token);
    if (usesHex && value >= 1e9) return `0x${value.toString(16)}`;
    return String(value)
      .replace(/^0\./, ".")
      .replace(/(?<=[1-9])0{3,}$/, (zeros) => `e${zeros.length}`);
  }

  function minifyTemplate(token) {
    // The split gives the opening text, and then each expression followed by the text after it.
    const [opening, ...pieces] = token.slice(1, -1).split(/\$\{(.*?)\}/);
    let asTemplate = opening;
    let asConcat = `"${opening}"`;
    for (let index = 0; index < pieces.length; index += 2) {
      const expression = minify(pieces[index]);
      const text = pieces[index + 1];
      asTemplate += placeholder(expression) + text;
      asConcat += text ? `.concat(${expression},"${text}")` : `.concat(${expression})`;
    }
    return usesConcat ? asConcat : templateLiteral(asTemplate);
  }

  function minifyToken(token, previous, next) {
    if (token.startsWith("`")) return minifyTemplate(token);
    if (/^\d/.test(token)) return shortenNumber(token);
    const isObjectKey = next === ":" && (previous === "{" || previous === ",");
    const isProperty = previous === "." || isObjectKey;
    const isVariable = /^[a-z]/i.test(token) && !isProperty && !KEPT_NAMES.has(token);
    return isVariable ? shortenName(token) : token;
  }

  function minify(source) {
    const tokens = source.match(TOKEN) ?? [];
    let output = "";
    for (const [index, token] of tokens.entries()) {
      const minified = minifyToken(token, tokens[index - 1], tokens[index + 1]);
      const wouldRunTogether = /[\w$]$/.test(output) && /^[\w$]/.test(minified);
      output += wouldRunTogether ? ` ${minified}` : minified;
    }
    return output.replaceAll(";}", "}");
  }

  return minify;
}

module.exports = { NAME_LETTERS, makeMinifier };
