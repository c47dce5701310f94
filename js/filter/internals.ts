import type { IndexInternals } from "../host/internals.js";
import { hiddenAmong } from "./catalog.js";
import { embedderSettings } from "./embedder.js";
import { checkIndexOptions, checkSelectOptions, SELECT_OPTIONS, snapshotBytes } from "./options.js";
import { Finder } from "./patterns.js";
import { searchSettings } from "./search/search-tool.js";
import type { ToolIndexOptions } from "./types.js";

export const internals: IndexInternals = {
  checkOptions(index: ToolIndexOptions, select, search) {
    checkIndexOptions(index);
    embedderSettings(index, 1);
    snapshotBytes(index.snapshot);
    checkSelectOptions(select, SELECT_OPTIONS);
    searchSettings(search);
  },
  isRuledOut: (name, tool, rules) => hiddenAmong(new Finder([{ id: name, name, tool }]), 1, rules)[0] === 1,
};
