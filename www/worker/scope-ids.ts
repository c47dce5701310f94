// A scope's id as the page shows it.

/** Where several runs are open, an id also names its run. */
export function scopeInRun(id: string, run: string): string {
  return `${id} in ${run}`;
}

/** The first digits of an id, and its run if it names one. */
export function shortScope(id: string): string {
  return id.replace(/^(\S{8})\S*/, "$1");
}
