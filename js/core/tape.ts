import type { Budget } from "../generated/types.js";
import { hidesContents, isContainer, onTheWire, writeWtf8 } from "./wire.js";

// The format is described, and read, in src/value/tape.rs.
const Tag = { null: 0, false: 1, true: 2, number: 3, bigint: 4, text: 5, array: 6, object: 7, opaque: 8 } as const;

const FIRST_SIZE = 4096;
const LARGEST_KEPT = 1 << 18;
/** Visiting a value takes about as long as copying this many characters. */
const VALUE_COST = 16;
/** Printing a BigInt takes more than linear time. This is about 4,900 digits; Python refuses 4,300. */
const LONGEST_BIGINT_BITS = 1 << 14;

/**
 * A tape is the binary form in which values go to the core. This writes untrusted values as `JSON.stringify` would see
 * them, within a budget, and never throws.
 */
export class Tape {
  #bytes: Uint8Array = new Uint8Array(FIRST_SIZE);
  #view: DataView = new DataView(this.#bytes.buffer);
  #end = 0;
  #ancestors: object[] = [];
  #depth = 0;
  #values = 0;
  #text = 0;
  #spent = 0;
  #total = 0;
  #isStrict = false;
  #isSchema = false;

  static #idle: Tape | undefined;

  /** Lends `read` the bytes that `write` wrote, then zeroes them. */
  static send<Result>(write: (tape: Tape) => void, read: (bytes: Uint8Array) => Result): Result {
    // A getter may call back into the library, so a tape in use is never handed out.
    const tape = Tape.#idle ?? new Tape();
    Tape.#idle = undefined;
    try {
      write(tape);
      return read(tape.#bytes.subarray(0, tape.#end));
    } finally {
      tape.#rewind(0);
      tape.#spent = 0;
      if (tape.#bytes.length <= LARGEST_KEPT) Tape.#idle = tape;
    }
  }

  /** Opens an array. The next `count` things written are its items. */
  array(count: number): void {
    this.#header(Tag.array, count);
  }

  /** Writes one value. */
  value(value: unknown, budget: Budget): void {
    this.#grant(budget);
    this.#item([value], 0);
  }

  /** Writes one value, marking as unread what JSON would pass over in silence: a function, or a Map's entries. */
  strictly(value: unknown, budget: Budget): void {
    this.#isStrict = true;
    this.value(value, budget);
    this.#isStrict = false;
  }

  /**
   * Writes a value that holds schemas. A cycle is written as `{ $ref: "#" }`, where `value` would mark it as unread.
   */
  schemas(value: unknown, budget: Budget): void {
    this.#isSchema = true;
    this.value(value, budget);
    this.#isSchema = false;
  }

  /** Writes an object with a budget for each property, so that one cannot starve the others. */
  properties(object: unknown, budget: Budget): void {
    const start = this.#end;
    try {
      const wire = onTheWire(object, "");
      if (isContainer(wire) && !Array.isArray(wire) && !ArrayBuffer.isView(wire)) {
        this.#properties(wire, Object.keys(wire), budget);
      } else {
        this.#tag(wire === null || wire === undefined ? Tag.null : Tag.opaque);
      }
    } catch {
      this.#rewind(start);
      this.#tag(Tag.opaque);
    }
  }

  /** `properties`, each written as by `strictly`. */
  strictProperties(object: object, budget: Budget): void {
    this.#isStrict = true;
    this.properties(object, budget);
    this.#isStrict = false;
  }

  #grant(budget: Budget): void {
    this.#depth = budget.depth;
    this.#values = budget.values;
    this.#text = budget.text;
    this.#total = budget.total;
  }

  #afford(values: number, text: number): boolean {
    const cost = values * VALUE_COST + text;
    if (values > this.#values || text > this.#text || this.#spent + cost > this.#total) return false;
    this.#values -= values;
    this.#text -= text;
    this.#spent += cost;
    return true;
  }

  #item(holder: object, position: number): void {
    if (!this.#member(holder, position)) this.#tag(Tag.null);
  }

  /** False, with nothing written, when the member has no JSON form. */
  #member(holder: object, key: string | number): boolean {
    const start = this.#end;
    const depth = this.#ancestors.length;
    try {
      return this.#wireValue(onTheWire((holder as Record<string, unknown>)[key], key));
    } catch {
      this.#rewind(start);
      this.#ancestors.length = depth;
      this.#tag(Tag.opaque);
      return true;
    }
  }

  #wireValue(value: unknown): boolean {
    switch (typeof value) {
      case "string":
        this.#textValue(Tag.text, value);
        return true;
      case "number":
        this.#tag(Tag.number);
        this.#view.setFloat64(this.#end, value, true);
        this.#end += 8;
        return true;
      case "boolean":
        this.#tag(value ? Tag.true : Tag.false);
        return true;
      case "bigint":
        this.#bigint(value);
        return true;
      case "object":
        if (value === null) this.#tag(Tag.null);
        else if (!this.#container(value)) this.#tag(Tag.opaque);
        return true;
      case "function":
        if (this.#isStrict) this.#tag(Tag.opaque);
        return this.#isStrict;
      default:
        return false;
    }
  }

  #bigint(value: bigint): void {
    if (BigInt.asIntN(LONGEST_BIGINT_BITS, value) === value) this.#textValue(Tag.bigint, value.toString());
    else this.#tag(Tag.opaque);
  }

  #textValue(tag: number, text: string): void {
    if (this.#afford(0, text.length)) {
      this.#tag(tag);
      this.#string(text);
    } else {
      this.#tag(Tag.opaque);
    }
  }

  /** A container's members are charged to the budget when it opens, so an open container can always be finished. */
  #container(container: object): boolean {
    const ancestors = this.#ancestors;
    if (ancestors.length >= this.#depth) return false;
    if (ancestors.includes(container)) return this.#isSchema && this.#container({ $ref: "#" });
    if (ArrayBuffer.isView(container) && container.byteLength > this.#values) return false;

    if (Array.isArray(container)) {
      const length = container.length >>> 0;
      if (!this.#afford(length, 0)) return false;
      ancestors.push(container);
      this.array(length);
      for (let position = 0; position < length; position++) this.#item(container, position);
    } else {
      if (this.#spent >= this.#total) return false;
      const keys = Object.keys(container);
      if (this.#isStrict && keys.length === 0 && hidesContents(container)) return false;
      let text = 0;
      for (const key of keys) text += key.length;
      if (!this.#afford(keys.length, text)) {
        // Listing the keys took time, so it is charged. The object may recur, so no more containers are opened.
        this.#spent += keys.length * VALUE_COST;
        this.#depth = 0;
        return false;
      }
      ancestors.push(container);
      this.#properties(container, keys);
    }
    ancestors.pop();
    return true;
  }

  #properties(object: object, keys: string[], budgetForEach?: Budget): void {
    this.#header(Tag.object, 0);
    const countAt = this.#end - 4;
    let count = 0;
    for (const key of keys) {
      if (budgetForEach) this.#grant(budgetForEach);
      const start = this.#end;
      this.#string(key);
      if (this.#member(object, key)) count++;
      else this.#rewind(start);
    }
    this.#view.setUint32(countAt, count, true);
  }

  #string(text: string): void {
    this.#reserve(4 + text.length * 3);
    const start = this.#end + 4;
    this.#end = writeWtf8(text, this.#bytes, start);
    this.#view.setUint32(start - 4, this.#end - start, true);
  }

  #header(tag: number, count: number): void {
    this.#tag(tag);
    this.#view.setUint32(this.#end, count, true);
    this.#end += 4;
  }

  /** Leaves room for a number or a count after the tag. */
  #tag(tag: number): void {
    this.#reserve(9);
    this.#bytes[this.#end++] = tag;
  }

  #reserve(room: number): void {
    if (this.#end + room <= this.#bytes.length) return;
    const larger = new Uint8Array(Math.max(this.#bytes.length * 2, this.#end + room));
    larger.set(this.#bytes);
    this.#bytes.fill(0);
    this.#bytes = larger;
    this.#view = new DataView(larger.buffer);
  }

  #rewind(position: number): void {
    this.#bytes.fill(0, position, this.#end);
    this.#end = position;
  }
}
