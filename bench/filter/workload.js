// Catalogs and tasks of any size, from a seed. Words are drawn as in real text: a few often, most seldom.

export const DIMENSIONS = 384;
const VOCABULARY = 20_000;
const SYLLABLES = "ba ce di fo gu ha je ki lo mu na pe ri so tu va we xi yo zu".split(" ");

/**
 * Marsaglia's xorshift.
 * @param {number} seed
 * @returns {() => number} Numbers from 0 to 1.
 */
function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/**
 * @param {() => number} random
 * @param {number} count
 * @returns {string[]}
 */
function words(random, count) {
  // The commonest ranks of real text are stop words, which no index holds.
  const rank = () => Math.floor(20 * (VOCABULARY / 20) ** random());
  return Array.from({ length: count }, () => Array.from(rank().toString(20), syllable).join(""));
}

/** @param {string} digit */
const syllable = (digit) => SYLLABLES[Number.parseInt(digit, 20)];

/**
 * Tools with a description of 25 words, and three parameters of 8 words each.
 * @param {number} count
 * @returns {import("../eval/sets.js").Tool[]}
 */
export function madeUpTools(count) {
  const random = randomFrom(1);
  const parameter = () => [words(random, 2).join("_"), { type: "string", description: words(random, 6).join(" ") }];
  return Array.from({ length: count }, (_, number) => ({
    name: [...words(random, 3), number].join("_"),
    description: words(random, 25).join(" "),
    inputSchema: { type: "object", properties: Object.fromEntries([parameter(), parameter(), parameter()]) },
  }));
}

/**
 * Tools as long as those of real servers, about 1.5 kB each: prose with stop words, capitals, endings and examples,
 * and six parameters, of which some list their values or are nested.
 * @param {number} count
 * @returns {import("../eval/sets.js").Tool[]}
 */
export function wordyTools(count) {
  const random = randomFrom(3);
  const pick = (/** @type {string[]} */ choices) => choices[Math.floor(random() * choices.length)];
  // The lesser of two draws favours common words, which gives a vocabulary the size of a real catalog's.
  const word = () => words(() => Math.min(random(), random()) * 0.8, 1).join("");
  const phrase = () => `${pick(["the", "of a", "to", "for this", "and"])} ${word()} ${word()}${pick(["", "", "s"])}`;
  const sentence = (/** @type {number} */ phrases) =>
    `${pick(["Gets", "Lists", "Creates", "Only"])} ${Array.from({ length: phrases }, phrase).join(" ")}.`;
  const text = () => ({ type: "string", description: sentence(3) });
  const object = (/** @type {object[]} */ schemas) => {
    const properties = Object.fromEntries(schemas.map((schema) => [`${word()}_${pick(["id", word()])}`, schema]));
    return { type: "object", properties, required: Object.keys(properties).slice(0, 2) };
  };
  return Array.from({ length: count }, (_, number) => ({
    name: [pick(["get", "list", "create", "update"]), word(), word(), number].join("_"),
    description: `${sentence(3)} ${sentence(5)} ${sentence(4)} See \`${word()}_${word()}\`.`,
    inputSchema: object([
      text(),
      text(),
      { type: "string", description: `${sentence(2)} For example, "${word().toUpperCase()}-${number}".` },
      { ...text(), enum: [word(), word(), word(), word()] },
      { type: "integer", description: sentence(2), minimum: 1, maximum: 100 },
      { type: "array", description: sentence(2), items: object([text(), text(), text()]) },
    ]),
  }));
}

/**
 * Tasks of eight words. There are far more than an index caches.
 * @returns {string[]}
 */
export function madeUpTasks() {
  const random = randomFrom(2);
  return Array.from({ length: 1000 }, () => words(random, 8).join(" "));
}

/**
 * A unit vector that depends on the text alone.
 * @param {string} text
 * @returns {Float32Array}
 */
export function vectorOf(text) {
  let seed = 0;
  for (let position = 0; position < text.length; position++) seed = Math.imul(seed, 31) + text.charCodeAt(position);
  const random = randomFrom(seed);
  const vector = new Float32Array(DIMENSIONS);
  let squares = 0;
  for (let position = 0; position < DIMENSIONS; position++) {
    const number = random() + random() - 1;
    vector[position] = number;
    squares += number * number;
  }
  return vector.map((number) => number / Math.sqrt(squares));
}

/**
 * An embedder that takes no time over these tasks.
 * @param {string[]} tasks
 * @returns {(texts: string[]) => Float32Array[]}
 */
export function instantEmbedder(tasks) {
  const known = new Map(tasks.map((task) => [task, vectorOf(task)]));
  // A task's clauses are not known ahead, so they take time once.
  return (texts) =>
    texts.map((text) => {
      const vector = known.get(text) ?? vectorOf(text);
      known.set(text, vector);
      return vector;
    });
}
