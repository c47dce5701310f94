/** Writes the viewer's page to dist/www, and its DevTools extension to dist/extension. */
export async function buildViewer() {}
