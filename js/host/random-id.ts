/** Not `randomUUID`, which browsers keep from pages that are served over plain HTTP. */
export function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
