import { fieldsOf, isFields } from "../../mcp/wire/messages.js";
import { EntryFault } from "./types.js";

/** A value in a settings file. It knows its file and key, so that a message can name them. */
export class Setting {
  constructor(
    readonly file: string,
    readonly value: unknown,
    readonly key = "",
  ) {}

  get isSet(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get place(): string {
    return `"${this.key}" in ${this.file}`;
  }

  /** The member at this path, which may not be set. Throws if a value on the way is not an object. */
  at(...names: string[]): Setting {
    return names.reduce((setting: Setting, name) => {
      if (setting.isSet && !isFields(setting.value)) throw setting.mustBe("an object");
      return setting.peek(name);
    }, this);
  }

  /** Like `at`, but never throws: another program may use the same key for something else. */
  peek(name: string): Setting {
    const fields = fieldsOf(this.value);
    const value = Object.hasOwn(fields, name) ? fields[name] : undefined;
    return new Setting(this.file, value, this.key ? `${this.key}.${name}` : name);
  }

  members(): [name: string, value: Setting][] {
    if (this.isSet && !isFields(this.value)) throw this.mustBe("an object");
    return Object.keys(fieldsOf(this.value)).map((name) => [name, this.peek(name)]);
  }

  items(): Setting[] {
    if (!this.isSet) return [];
    if (!Array.isArray(this.value)) throw this.mustBe("a list");
    return this.value.map((item, position) => new Setting(this.file, item, `${this.key}[${position}]`));
  }

  text(): string | undefined {
    if (this.isSet && typeof this.value !== "string") throw this.mustBe("a string");
    return (this.value as string | null | undefined) ?? undefined;
  }

  /** People write a port or an id without quotes. */
  scalar(): string | undefined {
    return typeof this.value === "number" ? String(this.value) : this.text();
  }

  texts(): string[] {
    return this.items().map((item) => item.text()?.trim() ?? "");
  }

  /** People write a switch in quotes. */
  flag(): boolean | undefined {
    if (!this.isSet) return undefined;
    const word = typeof this.value === "object" ? "" : String(this.value).trim().toLowerCase();
    if (word !== "true" && word !== "false") throw this.mustBe("true or false");
    return word === "true";
  }

  mustBe(what: string): EntryFault {
    return new EntryFault(`${this.key ? this.place : this.file} must be ${what}`);
  }
}
