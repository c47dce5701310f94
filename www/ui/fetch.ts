/** Fetches one of the page's own files. The policy allows nothing else. */
export async function fetchOwn(path: string): Promise<Response> {
  const response = await fetch(path).catch(() => undefined);
  if (response?.ok) return response;
  throw new Error(
    "the server did not give it out. If it has stopped, run toolsift view again and open the new address",
  );
}
