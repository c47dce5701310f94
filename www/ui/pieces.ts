/** The bytes of a response, or of a file wrapped in one. Safari cannot iterate over a stream. */
export async function* piecesOf({ body }: Response, onRead?: (bytes: number) => void): AsyncGenerator<Uint8Array> {
  const reader = (body ?? new Blob().stream()).getReader();
  let bytes = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    bytes += next.value.length;
    onRead?.(bytes);
    yield next.value;
  }
}
