// Made-up servers in the manner of real ones, for tests of whole tasks.

const tool = (name, description, required = [], optional = []) => ({
  name,
  description,
  inputSchema: {
    type: "object",
    properties: Object.fromEntries([...required, ...optional].map((parameter) => [parameter, { type: "string" }])),
    required,
  },
});

export const FILES = [
  tool("read_file", "Read the text of a file on disk", ["path"]),
  tool("write_file", "Write text to a file on disk", ["path", "content"]),
  tool("edit_file", "Replace lines in a file on disk", ["path", "edits"]),
  tool("move_file", "Move or rename a file on disk", ["source", "destination"]),
  tool("list_directory", "List the files in a directory on disk, 3 levels deep", ["path"]),
];

export const MEMORY = [
  tool("create_entities", "Put new entities in the graph", ["entities"]),
  tool("add_observations", "Attach facts to entities in the graph", ["observations"]),
  tool("search_nodes", "Search the entities of the graph", ["query"]),
];

export const BROWSER = [
  tool("browser_navigate", "Navigate to a URL", ["url"]),
  tool("browser_snapshot", "The elements of the current page"),
  tool("browser_take_screenshot", "Take a screenshot of the current page"),
  tool("browser_click", "Click an element of the page", ["target"]),
  tool("browser_resize", "Resize the window", ["width", "height"]),
];

export const SHOP = [
  tool("search_orders", "Search orders by customer or date", ["query"]),
  tool("get_order", "The lines and the status of an order", ["order_id"]),
  tool("refund_payment", "Give a customer their money back for an order", ["order_id"]),
  tool("print_label", "Print a shipping label. Take the carrier from pick_carrier.", ["carrier"]),
  tool("pick_carrier", "The cheapest way to ship a parcel", ["weight"]),
];

export const OTHERS = [
  tool("get_weather", "The forecast for a city", ["city"]),
  tool("convert_currency", "Convert an amount between currencies", ["amount", "from", "to"]),
  tool("translate_text", "Translate into another language", ["language"]),
  tool("play_song", "Play music on the speakers", ["title"]),
  tool("unlock_vault", "Unseal the secrets", ["passphrase"]),
  tool("audit_trail", "Who did what, and when"),
];

export const WORKSPACE = [...FILES, ...MEMORY, ...BROWSER, ...SHOP, ...OTHERS];

const RECORDS = "patient appointment prescription invoice doctor room referral vaccine supplier shift allergy ward";

/** One large server of many subjects. */
export const CLINIC = [
  ...RECORDS.split(" ").flatMap((record) => [
    tool(`search_${record}s`, `Search ${record}s by text`, ["query"]),
    tool(`create_${record}`, `Create a ${record}`, ["name"]),
    ...["get", "update", "delete"].map((verb) => tool(`${verb}_${record}`, `${verb} a ${record}`, [`${record}_id`])),
  ]),
  tool("web_hook_add", "Register a web hook"),
  tool("get_weather", "Weather forecast", ["city"]),
];
