/** A faulty server may give a new cursor for ever. */
export const MAX_PAGES = 1000;

/** Every page of a list, in order. It rejects as `readPage` does, or if the cursors do not end. */
export async function readPages<Page extends { nextCursor?: unknown }>(
  readPage: (cursor: string | undefined) => Promise<Page>,
): Promise<Page[]> {
  const pages: Page[] = [];
  const cursors = new Set<string | undefined>();
  let cursor: string | undefined;
  while (!cursors.has(cursor) && pages.length < MAX_PAGES) {
    cursors.add(cursor);
    const page = await readPage(cursor);
    pages.push(page);
    if (typeof page.nextCursor !== "string") return pages;
    cursor = page.nextCursor;
  }
  throw new Error("toolsift: the pages of tools/list do not end");
}
