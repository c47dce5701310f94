/** A value as it is now, for later use: a tool may change the objects that it is given. */
export function snapshot(value: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(value));
  } catch {
    return value;
  }
}

/** The same for a value that never was JSON. One that holds a `Map` or the like is not copied: JSON would empty it. */
export function losslessSnapshot(value: unknown): unknown {
  function refuseInstances(_key: string, member: unknown): unknown {
    const prototype = typeof member === "object" && member !== null && Object.getPrototypeOf(member);
    if (prototype && prototype !== Object.prototype && !Array.isArray(member)) throw new TypeError("not plain data");
    return member;
  }
  try {
    return JSON.parse(JSON.stringify(value, refuseInstances));
  } catch {
    return value;
  }
}
