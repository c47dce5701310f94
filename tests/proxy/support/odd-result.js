/** All that a result can hold, with members that no SDK knows. */
export const ODD_RESULT = {
  content: [
    { type: "text", text: "één ✓", annotations: { audience: ["user"] }, _meta: { line: 1 }, future: true },
    { type: "image", data: "aGk=", mimeType: "image/png" },
    { type: "audio", data: "aGk=", mimeType: "audio/wav" },
    { type: "resource", resource: { uri: "file:///a.txt", text: "a" } },
  ],
  structuredContent: { rows: [1, null, { deep: [] }] },
  isError: true,
  _meta: { "example.com/cost": 3 },
  future: { kept: true },
};
