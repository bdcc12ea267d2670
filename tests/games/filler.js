// Random minified JavaScript, among which an invented game's code is hidden in its page.
//
// yacht_sim searches a page for the texts and numbers in a game's seed. The filler makes that as hard
// as on a real site: it is full of other texts and numbers, and of syntax that can trip a scanner.

const WORDS = `app router cache state value error route prefetch segment layout button modal theme dark light
  user rank score share daily dice seed game play round stage puzzle word card flex grid text border hover
  focus item list node fiber lane action stream chunk locale token storage event click touch scroll frame
  image font title label hint board timer best relic`.split(/\s+/);

// These hold quotes, backticks and comment marks, which a scanner could take for the real thing.
const TRICKY_REGEXES = [
  /["'&<>]/g,
  /^"(.*)"$/,
  /'/g,
  /[^"\\/]+/,
  /`|\$\{/g,
  /\/\*.*?\*\//g,
  /^(\d{4})-(\d\d)-(\d\d)$/,
  /url\(['"]?([^'")]+)/,
];

/** Return a function that writes at least so many bytes of valid declarations. */
function makeFiller(random) {
  const declarations = declarationWriters(random);
  let declared = 0;

  /** The names run from t0 to tZZZ, which no minified game uses. */
  function nextName() {
    const suffix = (declared++ % 36 ** 3).toString(36).toUpperCase();
    return `t${suffix}`;
  }

  return (bytes) => {
    let code = "";
    while (code.length < bytes) {
      const writeDeclaration = random.weighted(declarations);
      code += writeDeclaration(nextName());
    }
    return code;
  };
}

/** Return rows of [weight, a function that writes one kind of declaration under a given name]. */
function declarationWriters(random) {
  const { chance, integer, pick, text, weighted } = random;

  const word = () => pick(WORDS);
  const camelCase = () => word() + word().replace(/./, (letter) => letter.toUpperCase());
  const words = (separator, most) => Array.from({ length: integer(2, most) }, word).join(separator);
  const commaList = (writeItem) => Array.from({ length: integer(2, 7) }, writeItem).join(",");
  const regex = () => pick(TRICKY_REGEXES);

  function string() {
    const write = pick([
      () => `"${camelCase()}"`,
      () => `"${words(pick("-_:./"), 3)}"`,
      () => `"${words(" ", 8)}"`,
      () => `"${word()}${pick("-_:|")}"`,
      () => `"${text("0123456789abcdefXYZ", integer(4, 14))}"`,
      () => `'Can\\'t read "${word()}" of ${camelCase()}'`,
      () => `"https://example.com/${words("/", 3)}"`,
      () => `"${text("오늘의주사위점수게임순위", 5)} ${word()}"`,
    ]);
    return write();
  }

  function number() {
    const write = weighted([
      [5, () => integer(0, 999)],
      [2, () => integer(1000, 999999)],
      [1, () => `0x${integer(2 ** 16, 2 ** 32 - 1).toString(16)}`],
      [1, () => integer(2 ** 20, 2 ** 32 - 1)],
      [1, () => `.${integer(1, 99)}`],
    ]);
    return write();
  }

  // Ordinary code.
  const property = () => `${camelCase()}:${chance(0.6) ? string() : number()}`;
  const object = (name) => `var ${name}={${commaList(property)}};`;
  const array = () => `[${commaList(pick([string, number]))}]`;
  const constant = (name) => `let ${name}=${chance(0.5) ? string() : array()};`;
  const validator = (name) =>
    `function ${name}(e,t){if(null==e.${camelCase()})throw Error(${string()});` +
    `return t.${word()}===${string()}?e.${word()}&${number()}:void 0}`;
  const component = (name) =>
    `let ${name}=e=>(0,e.jsx)("div",{className:"${words(" ", 5)}",children:${string()}});`;

  // Code that is hard to scan. A division, for one, looks like the start of a regular expression.
  const replacer = (name) =>
    `function ${name}(e){return ${regex()}.test(e)?e.replace(${regex()},${string()}):e}`;
  const division = (name) => `function ${name}(e,t){return(e.${word()}+${number()})/t+${string()}.length/2}`;
  const concatenation = (name) =>
    `function ${name}(e,t){return"${word()}${pick("-_:/")}"` +
    `.concat(e,"${pick("-_:/")}").concat(t.${camelCase()})}`;
  const nestedTemplate = (name) =>
    `let ${name}=(e,t)=>\`${word()}-\${e.${word()}}:\${t?${string()}:\`${word()} \${e}\`}\`;`;

  // Decoys, which use the date or a hash as a game's seed does.
  const expiry = (name) =>
    `function ${name}(e){return Date.now()-e.${camelCase()}>${pick(["864e5", "36e5", number()])}}`;
  const monthKey = (name) =>
    `function ${name}(){let e=new Date;` +
    `return"${word()}-".concat(e.getFullYear(),"-").concat(e.getMonth()+1)}`;
  const storageKey = (name) =>
    `function ${name}(){` +
    `return localStorage.getItem("${words("-", 3)}:"+new Date().toISOString().slice(0,10))}`;
  const textHash = (name) =>
    `function ${name}(e){for(var t=0,n=0;n<e.length;n++)` +
    `t=Math.imul(t^e.charCodeAt(n),${pick([1540483477, 16777619, 31, number()])});` +
    `return(t>>>0).toString(36)}`;

  return [
    [20, object],
    [10, constant],
    [20, validator],
    [12, component],
    [8, replacer],
    [8, division],
    [8, concatenation],
    [6, nestedTemplate],
    [0.4, expiry],
    [0.2, monthKey],
    [0.2, storageKey],
    [0.2, textHash],
  ];
}

module.exports = { makeFiller };
